# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Tile
# accepted-invalid: shape inference accepted an invalid case: a count is negative

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_mxnet import REFUSALS, inferred_shapes, mx


def run(in0):
    x0 = mx.sym.var("x0").as_np_ndarray()
    y = mx.sym.np._internal.tile(x0, reps=(-1, 0, 0, 0))
    return inferred_shapes(y.as_nd_ndarray(), x0=in0.shape)


in0 = np.zeros([0, 0, 0, 0], np.float32)  # input
must_refuse(REFUSALS, run, in0)
