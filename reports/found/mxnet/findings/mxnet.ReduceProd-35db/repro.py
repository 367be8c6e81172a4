# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: ReduceProd(keepdims=1, noop_with_empty_axes=0)
# wrong-value: y[0] is 0, expected 1; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0).as_np_ndarray()
    y = mx.nd.np.prod(x0, keepdims=True)
    return [y.asnumpy()]


in0 = np.zeros([0], np.float32)  # data
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([1], 1, np.float32), None)
