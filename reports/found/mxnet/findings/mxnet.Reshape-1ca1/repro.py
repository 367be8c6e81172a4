# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Reshape(allowzero=0)
# crash: SIGFPE, Floating point exception

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import may_refuse
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0)
    y = mx.nd.reshape(x0, shape=(-1, 0))
    return [y.asnumpy()]


in0 = np.zeros([0, 0], np.float32)  # data
may_refuse(REFUSALS, run, in0)
