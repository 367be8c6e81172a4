# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: MaxPool(pads=[1, 1, 1, 1], kernel_shape=[3, 3], auto_pad=NOTSET, ceil_mode=0, storage_order=0)
# wrong-value: indices[0, 0, 0, 0] is -2, expected 0; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("MaxPool", ["in0"], ["out0", "out1"], pads=[1, 1, 1, 1], kernel_shape=[3, 3], auto_pad="NOTSET", ceil_mode=0, storage_order=0)]
    return load(nodes, declare(in0="UINT8"), declare(out0="UINT8", out1="INT64")).run(None, {"in0": in0})


in0 = np.full([1, 1, 1, 1], 0, np.uint8)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([1, 1, 1, 1], 0, np.uint8), None)
check(outputs[1], np.full([1, 1, 1, 1], 0, np.int64), None)
