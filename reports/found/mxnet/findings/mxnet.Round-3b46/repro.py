# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Round
# precision: y is 164546499422475, expected 164546499422474; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0).as_np_ndarray()
    y = mx.nd.np._internal.around(x0)
    return [y.asnumpy()]


in0 = np.full([], 164546499422474.5, np.float64)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([], 164546499422474, np.float64), None)
