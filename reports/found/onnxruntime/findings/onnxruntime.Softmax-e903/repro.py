# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Softmax(axis=2)
# accepted-invalid: the kernel accepted an invalid case: the axis is out of range

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("Softmax", ["in0"], ["out0"], axis=2)]
    return load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0})


in0 = np.zeros([0], np.float32)  # x
must_refuse(REFUSALS, run, in0)
