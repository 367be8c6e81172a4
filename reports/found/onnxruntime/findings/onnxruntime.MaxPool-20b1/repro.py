# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: MaxPool(strides=[0], kernel_shape=[3], auto_pad=NOTSET, ceil_mode=0, storage_order=0)
# crash: SIGFPE, Floating point exception

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("MaxPool", ["in0"], ["out0"], strides=[0], kernel_shape=[3], auto_pad="NOTSET", ceil_mode=0, storage_order=0)]
    return load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0})


in0 = np.zeros([0, 0, 0], np.float32)  # x
must_refuse(REFUSALS, run, in0)
