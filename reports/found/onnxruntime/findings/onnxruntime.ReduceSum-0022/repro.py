# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: ReduceSum(noop_with_empty_axes=1, keepdims=1)
# wrong-shape: the kernel gave y the shape [1], expected [0]

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("ReduceSum", ["in0"], ["out0"], noop_with_empty_axes=1, keepdims=1)]
    return load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0})


in0 = np.zeros([0], np.float32)  # data
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.zeros([0], np.float32), None)
