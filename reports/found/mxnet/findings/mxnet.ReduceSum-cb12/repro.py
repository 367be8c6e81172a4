# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: ReduceSum(keepdims=1, noop_with_empty_axes=0)
# special-value: y[0] is nan, expected inf; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0).as_np_ndarray()
    y = mx.nd.np.sum(x0, keepdims=True)
    return [y.asnumpy()]


in0 = np.array([np.inf, 0], np.float32)  # data
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([1], np.inf, np.float32), None)
