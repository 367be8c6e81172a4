# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: ReduceSum(keepdims=1, noop_with_empty_axes=0)
# rejected-valid: the kernel refused a valid case: Check failed: this->shape_.Size() == shape.Size() (0 vs. 1) : Shape size mismatch 0 v.s. 1

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0).as_np_ndarray()
    y = mx.nd.np.sum(x0, keepdims=True, axis=(0,))
    return [y.asnumpy()]


in0 = np.zeros([0, 0], np.float32)  # data
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.zeros([1, 0], np.float32), None)
