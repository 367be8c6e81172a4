# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: CumSum(axis=-1)
# rejected-valid: the kernel refused a valid case: Check failed: i >= 0 && i < ndim(): index = -1 must be in range [0, 1)

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0).as_np_ndarray()
    y = mx.nd.np.cumsum(x0, axis=-1)
    return [y.asnumpy()]


in0 = np.zeros([0], np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.zeros([0], np.float32), None)
