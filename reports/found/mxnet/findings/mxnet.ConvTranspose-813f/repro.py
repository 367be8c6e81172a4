# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: ConvTranspose(dilations=[2, 3], strides=[2, 6], group=1), onednn=off
# wrong-value: y[0, 0, 0, 7] is 1, expected 0; 2 of 10 are wrong

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "0"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_mxnet import REFUSALS, mx


def run(in0, in1):
    x0 = mx.nd.from_numpy(in0)
    x1 = mx.nd.from_numpy(in1)
    y = mx.nd.Deconvolution(x0, x1, kernel=(1, 2), stride=(2, 6), dilate=(2, 3), num_filter=1, num_group=1, no_bias=True)
    return [y.asnumpy()]


in0 = np.array([0, 1], np.float32).reshape([1, 1, 1, 2])  # x
in1 = np.array([1, 0], np.float32).reshape([1, 1, 1, 2])  # w
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.array([0, 0, 0, 0, 0, 0, 1, 0, 0, 0], np.float32).reshape([1, 1, 1, 10]), None)
