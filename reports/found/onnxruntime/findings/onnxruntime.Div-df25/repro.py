# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Div
# crash: SIGFPE, Floating point exception

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import may_refuse
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("Div", ["in0", "in1"], ["out0"])]
    return load(nodes, declare(in0="INT64", in1="INT64"), declare(out0="INT64")).run(None, {"in0": in0, "in1": in1})


in0 = np.full([], 0, np.int64)  # a
in1 = np.full([], 0, np.int64)  # b
may_refuse(REFUSALS, run, in0, in1)
