# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Reshape(allowzero=0)
# accepted-invalid: shape inference accepted an invalid case: the numbers of elements differ

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_mxnet import REFUSALS, inferred_shapes, mx


def run(in0):
    x0 = mx.sym.var("x0")
    y = mx.sym.reshape(x0, shape=(1,))
    return inferred_shapes(y, x0=in0.shape)


in0 = np.zeros([0], np.float32)  # data
must_refuse(REFUSALS, run, in0)
