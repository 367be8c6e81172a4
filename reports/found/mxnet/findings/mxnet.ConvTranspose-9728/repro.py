# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: ConvTranspose(strides=[2, 2], output_padding=[1, -2], group=1)
# accepted-invalid: shape inference accepted an invalid case: output_padding is not below the stride or the dilation

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_mxnet import REFUSALS, inferred_shapes, mx


def run(in0, in1):
    x0 = mx.sym.var("x0")
    x1 = mx.sym.var("x1")
    y = mx.sym.Deconvolution(x0, x1, kernel=(1, 2), stride=(2, 2), num_filter=1, num_group=1, no_bias=True, adj=(1, -2))
    return inferred_shapes(y, x0=in0.shape, x1=in1.shape)


in0 = np.zeros([0, 0, 1, 1], np.float32)  # x
in1 = np.zeros([0, 1, 1, 2], np.float32)  # w
must_refuse(REFUSALS, run, in0, in1)
