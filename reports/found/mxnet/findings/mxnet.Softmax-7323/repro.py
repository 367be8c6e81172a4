# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Softmax(axis=-1)
# special-value: y[1] is 0, expected nan; 1 of 2 is wrong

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
    y = mx.nd.softmax(x0, axis=-1)
    return [y.asnumpy()]


in0 = np.array([np.nan, 0], np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([2], np.nan, np.float32), None)
