# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: AveragePool(kernel_shape=[1, 1], auto_pad=NOTSET, ceil_mode=0, count_include_pad=0)
# rejected-valid: the kernel refused a valid case: pool_attributes.h:104 input_shape.Size() > 0 || input_shape[0] == 0 was false. Invalid input shape. Only N can be zero. Got:{1,0,1,1}

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("AveragePool", ["in0"], ["out0"], kernel_shape=[1, 1], auto_pad="NOTSET", ceil_mode=0, count_include_pad=0)]
    return load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0})


in0 = np.zeros([1, 0, 1, 1], np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.zeros([1, 0, 1, 1], np.float32), None)
