# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: ReduceMean(keepdims=1, noop_with_empty_axes=0)
# precision: y[0] is 2.896, expected 2.8945312  6.9e-07; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0).as_np_ndarray()
    y = mx.nd.np._internal.mean(x0, keepdims=True)
    return [y.asnumpy()]


in0 = np.array([0, 4, 4.684], np.float16)  # data
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([1], 2.895, np.float16), None)
