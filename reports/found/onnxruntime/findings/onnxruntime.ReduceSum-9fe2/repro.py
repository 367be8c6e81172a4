# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: ReduceSum(keepdims=1, noop_with_empty_axes=0)
# wrong-shape: the kernel gave y the shape [0], expected [1]

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("ReduceSum", ["in0", "in1"], ["out0"], keepdims=1, noop_with_empty_axes=0)]
    return load(nodes, declare(in0="FLOAT", in1="INT64"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1})


in0 = np.zeros([0], np.float32)  # data
in1 = np.full([1], -1, np.int64)  # axes
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.full([1], 0, np.float32), None)
