# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Slice
# crash: SIGFPE, Floating point exception

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0)
    y0 = mx.nd.from_numpy(np.full([0, 1], 99, "float32"))
    y = mx.nd.slice(x0, begin=(0, 1), end=(0, 2), step=(None, None), out=y0)
    return [y.asnumpy()]


in0 = np.full([1, 2], 0, np.float32)  # data
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.zeros([0, 1], np.float32), None)
