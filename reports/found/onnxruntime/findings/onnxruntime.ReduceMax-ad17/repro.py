# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: ReduceMax(keepdims=1, noop_with_empty_axes=0)
# wrong-value: y[0] is 0, expected -2147483648; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("ReduceMax", ["in0"], ["out0"], keepdims=1, noop_with_empty_axes=0)]
    return load(nodes, declare(in0="INT32"), declare(out0="INT32")).run(None, {"in0": in0})


in0 = np.zeros([0], np.int32)  # data
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([1], -2147483648, np.int32), None)
