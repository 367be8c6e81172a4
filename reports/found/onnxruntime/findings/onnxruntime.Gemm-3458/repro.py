# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Gemm(beta=-2, alpha=1, transA=0, transB=0)
# wrong-value: y[0, 0] is 1, expected -2; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2):
    nodes = [helper.make_node("Gemm", ["in0", "in1", "in2"], ["out0"], beta=-2.0, alpha=1.0, transA=0, transB=0)]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT", in2="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1, "in2": in2})


in0 = np.zeros([1, 0], np.float32)  # a
in1 = np.zeros([0, 1], np.float32)  # b
in2 = np.full([], 1, np.float32)  # c
outputs = must_accept(REFUSALS, run, in0, in1, in2)
check(outputs[0], np.full([1, 1], -2, np.float32), None)
