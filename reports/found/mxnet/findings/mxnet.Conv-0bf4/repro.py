# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Conv(group=0)
# crash: SIGFPE, Floating point exception

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_mxnet import REFUSALS, mx


def run(in0, in1):
    x0 = mx.nd.from_numpy(in0)
    x1 = mx.nd.from_numpy(in1)
    y = mx.nd.Convolution(x0, x1, kernel=(0,), num_filter=1, num_group=0, no_bias=True)
    return [y.asnumpy()]


in0 = np.zeros([0, 0, 0], np.float32)  # x
in1 = np.zeros([1, 0, 0], np.float32)  # w
must_refuse(REFUSALS, run, in0, in1)
