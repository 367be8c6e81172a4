# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: Relu
# special-value: y[0] is 0, expected nan; 1 of 1 is wrong

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0):
    x0 = mx.nd.from_numpy(in0)
    y = mx.nd.Activation(x0, act_type="relu")
    return [y.asnumpy()]


in0 = np.full([1], np.nan, np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([1], np.nan, np.float32), None)
