# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: AveragePool(auto_pad=SAME_UPPER, dilations=[2, 1], kernel_shape=[2, 1], ceil_mode=0, count_include_pad=0)
# wrong-shape: the kernel gave y the shape [0, 0, 1, 1], expected [0, 0, 2, 1]

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("AveragePool", ["in0"], ["out0"], auto_pad="SAME_UPPER", dilations=[2, 1], kernel_shape=[2, 1], ceil_mode=0, count_include_pad=0)]
    return load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0})


in0 = np.zeros([0, 0, 2, 1], np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.zeros([0, 0, 2, 1], np.float32), None)
