# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Slice
# rejected-valid: the kernel refused a valid case: could not construct a sub-memory

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0)
    y = mx.nd.slice(x0, begin=(2,), end=(0,), step=(None,))
    return [y.asnumpy()]


in0 = np.full([1], 0, np.float32)  # data
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.zeros([0], np.float32), None)
