# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Concat(axis=4)
# rejected-valid: the kernel refused a valid case: MKLDNN doesn't support 7 dimensions

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0, in1):
    x0 = mx.nd.from_numpy(in0)
    x1 = mx.nd.from_numpy(in1)
    y = mx.nd.concat(x0, x1, dim=4, num_args=2)
    return [y.asnumpy()]


in0 = np.full([1, 1, 1, 1, 1, 1, 1], 0, np.float32)  # input_0
in1 = np.zeros([1, 1, 1, 1, 0, 1, 1], np.float32)  # input_1
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.full([1, 1, 1, 1, 1, 1, 1], 0, np.float32), None)
