# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Tile
# unwritten: y[0, 0, 0, 0] was never written; 32 of 32 are wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept, poison_malloc
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0).as_np_ndarray()
    y = mx.nd.np._internal.tile(x0, reps=(2, 2, 2, 2))
    return [y.asnumpy()]


poison_malloc()
in0 = np.full([1, 2, 1, 1], 1, np.float32)  # input
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([2, 4, 2, 2], 1, np.float32), None)
