# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: BatchNormalization(epsilon=1e-05)
# accepted-invalid: shape inference accepted an invalid case: an input does not have one value for each channel

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_mxnet import REFUSALS, inferred_shapes, mx


def run(in0, in1, in2, in3, in4):
    x0 = mx.sym.var("x0")
    x1 = mx.sym.var("x1")
    x2 = mx.sym.var("x2")
    x3 = mx.sym.var("x3")
    x4 = mx.sym.var("x4")
    y = mx.sym.BatchNorm(x0, x1, x2, x3, x4, eps=9.999999747378752e-06, fix_gamma=False)
    return inferred_shapes(y, x0=in0.shape, x1=in1.shape, x2=in2.shape, x3=in3.shape, x4=in4.shape)


in0 = np.zeros([0, 0], np.float32)  # x
in1 = np.full([], 0, np.float32)  # scale
in2 = np.zeros([0], np.float32)  # bias
in3 = np.full([], 0, np.float32)  # mean
in4 = np.zeros([0], np.float32)  # var
must_refuse(REFUSALS, run, in0, in1, in2, in3, in4)
