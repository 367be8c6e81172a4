# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Mod(fmod=1)
# wrong-value: y is 0, expected 1; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("Mod", ["in0", "in1"], ["out0"], fmod=1)]
    return load(nodes, declare(in0="INT64", in1="INT64"), declare(out0="INT64")).run(None, {"in0": in0, "in1": in1})


in0 = np.full([], 144115188075855879, np.int64)  # a
in1 = np.full([], 2, np.int64)  # b
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.full([], 1, np.int64), None)
