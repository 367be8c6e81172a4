# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: AveragePool(strides=[1, 1], kernel_shape=[1], ceil_mode=0, count_include_pad=0)
# accepted-invalid: shape inference accepted an invalid case: a list does not have an entry for each spatial axis

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_mxnet import REFUSALS, inferred_shapes, mx


def run(in0):
    x0 = mx.sym.var("x0")
    y = mx.sym.Pooling(x0, kernel=(1,), stride=(1, 1), pool_type="avg", count_include_pad=False)
    return inferred_shapes(y, x0=in0.shape)


in0 = np.zeros([0, 0, 1], np.float32)  # x
must_refuse(REFUSALS, run, in0)
