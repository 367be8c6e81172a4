# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: AveragePool(pads=[1, 0, 1, 0], kernel_shape=[2, 5], count_include_pad=1, auto_pad=NOTSET, ceil_mode=0)
# wrong-value: y[0, 0, 1, 0] is 0.2, expected 0.1  6.6e-08; 1 of 2 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("AveragePool", ["in0"], ["out0"], pads=[1, 0, 1, 0], kernel_shape=[2, 5], count_include_pad=1, auto_pad="NOTSET", ceil_mode=0)]
    return load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0})


in0 = np.array([1, 0, 0, 0, 0], np.float32).reshape([1, 1, 1, 5])  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([1, 1, 2, 1], 0.1, np.float32), 6.75e-08)
