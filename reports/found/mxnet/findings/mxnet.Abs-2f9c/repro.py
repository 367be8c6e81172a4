# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Abs
# wrong-value: y is 144115188075855872, expected 144115188075855870; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0).as_np_ndarray()
    y = mx.nd.np._internal.absolute(x0)
    return [y.asnumpy()]


in0 = np.full([], 144115188075855870, np.int64)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([], 144115188075855870, np.int64), None)
