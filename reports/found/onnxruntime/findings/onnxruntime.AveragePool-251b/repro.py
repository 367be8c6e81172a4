# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: AveragePool(pads=[1, 1, 1, 1], kernel_shape=[3, 1], ceil_mode=1, count_include_pad=1, auto_pad=NOTSET)
# rejected-valid: the kernel refused a valid case: pool_attributes.h:78 pads[dim] < kernel_shape[dim] && pads[dim + kernel_shape.size()] < kernel_shape[dim] was false. Pad should be smaller than kernel.

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("AveragePool", ["in0"], ["out0"], pads=[1, 1, 1, 1], kernel_shape=[3, 1], ceil_mode=1, count_include_pad=1, auto_pad="NOTSET")]
    return load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0})


in0 = np.zeros([0, 0, 1, 1], np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.zeros([0, 0, 1, 2], np.float32), None)
