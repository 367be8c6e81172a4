# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: BatchNormalization(epsilon=1e-05)
# crash: SIGFPE, Floating point exception

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0, in1, in2, in3, in4):
    x0 = mx.nd.from_numpy(in0)
    x1 = mx.nd.from_numpy(in1)
    x2 = mx.nd.from_numpy(in2)
    x3 = mx.nd.from_numpy(in3)
    x4 = mx.nd.from_numpy(in4)
    y = mx.nd.BatchNorm(x0, x1, x2, x3, x4, eps=9.999999747378752e-06, fix_gamma=False)
    return [y.asnumpy()]


in0 = np.zeros([0, 0], np.float32)  # x
in1 = np.zeros([0], np.float32)  # scale
in2 = np.zeros([0], np.float32)  # bias
in3 = np.zeros([0], np.float32)  # mean
in4 = np.zeros([0], np.float32)  # var
outputs = must_accept(REFUSALS, run, in0, in1, in2, in3, in4)
check(outputs[0], np.zeros([0, 0], np.float32), None)
