# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: LogSoftmax(axis=-1)
# special-value: y[0] is 46.051701891615394, expected nan; 1 of 2 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("LogSoftmax", ["in0"], ["out0"], axis=-1)]
    return load(nodes, declare(in0="DOUBLE"), declare(out0="DOUBLE")).run(None, {"in0": in0})


in0 = np.array([0, np.nan], np.float64)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([2], np.nan, np.float64), None)
