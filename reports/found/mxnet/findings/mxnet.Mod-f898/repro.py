# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Mod
# wrong-value: y is -10000000000000000, expected -9999999999999999; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0, in1):
    x0 = mx.nd.from_numpy(in0).as_np_ndarray()
    x1 = mx.nd.from_numpy(in1).as_np_ndarray()
    y = mx.nd.np._internal.mod(x0, x1)
    return [y.asnumpy()]


in0 = np.full([], 1, np.int64)  # a
in1 = np.full([], -10000000000000000, np.int64)  # b
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.full([], -9999999999999999, np.int64), None)
