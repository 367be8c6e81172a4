# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Gemm(alpha=1, beta=1, transA=0, transB=0)
# accepted-invalid: the kernel accepted an invalid case: an operand is not a matrix

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("Gemm", ["in0", "in1"], ["out0"], alpha=1.0, beta=1.0, transA=0, transB=0)]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1})


in0 = np.zeros([0], np.float32)  # a
in1 = np.zeros([0, 0], np.float32)  # b
must_refuse(REFUSALS, run, in0, in1)
