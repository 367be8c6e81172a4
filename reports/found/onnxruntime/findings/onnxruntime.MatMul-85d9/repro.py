# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: MatMul
# unwritten: y[1, 0] was never written; 2 of 3 are wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept, poison_malloc
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("MatMul", ["in0", "in1"], ["out0"])]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1})


poison_malloc()
in0 = np.zeros([0], np.float32)  # a
in1 = np.zeros([3, 0, 1], np.float32)  # b
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.full([3, 1], 0, np.float32), None)
