# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: AveragePool(kernel_shape=[3, 3], strides=[2, 2], ceil_mode=1, count_include_pad=1, auto_pad=NOTSET), opset=11
# wrong-value: y[0, 0, 0, 0] is 0.11111111, expected 0.25  7.5e-08; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("AveragePool", ["in0"], ["out0"], kernel_shape=[3, 3], strides=[2, 2], ceil_mode=1, count_include_pad=1, auto_pad="NOTSET")]
    return load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT"), opset=11).run(None, {"in0": in0})


in0 = np.array([1, 0, 0, 0], np.float32).reshape([1, 1, 2, 2])  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([1, 1, 1, 1], 0.25, np.float32), 8.99e-08)
