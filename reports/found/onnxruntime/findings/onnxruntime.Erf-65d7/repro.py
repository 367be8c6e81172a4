# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Erf
# special-value: y is 1, expected nan; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("Erf", ["in0"], ["out0"])]
    return load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0})


in0 = np.full([], np.nan, np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([], np.nan, np.float32), None)
