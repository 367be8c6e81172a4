# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: LogSoftmax(axis=-1)
# wrong-value: y[0] is 1.4305115e-06, expected 0  4.8e-07; 1 of 1 is wrong

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
os.environ["MXNET_SAFE_ACCUMULATION"] = "0"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0)
    y = mx.nd.log_softmax(x0, axis=-1)
    return [y.asnumpy()]


in0 = np.full([1], 0, np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([1], 0, np.float32), 4.8e-07)
