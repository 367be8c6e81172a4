# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: LeakyRelu(alpha=0.01)
# rejected-valid: the kernel refused a valid case: Check failed: i >= 0 && i < ndim(): index = 0 must be in range [0, 0)

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0)
    y = mx.nd.LeakyReLU(x0, slope=0.009999999776482582)
    return [y.asnumpy()]


in0 = np.full([], 0, np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([], 0, np.float32), None)
