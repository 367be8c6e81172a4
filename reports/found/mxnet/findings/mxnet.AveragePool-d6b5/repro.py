# Exits with 3, or crashes, for as long as this fault is there.
#
# MXNet 1.9.1: AveragePool(strides=[2], kernel_shape=[3], ceil_mode=1, count_include_pad=0)
# rejected-valid: shape inference refused a valid case: Check failed: param.kernel[0] <= dshape_ncw[2] + 2 * param.pad[0]: kernel size (3) exceeds input (2 padded to 2)

import os
import sys

os.environ["MXNET_MKLDNN_ENABLED"] = "1"
sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check_shape, must_accept
from for_mxnet import REFUSALS, inferred_shapes, mx


def run(in0):
    x0 = mx.sym.var("x0")
    y = mx.sym.Pooling(x0, kernel=(3,), stride=(2,), pool_type="avg", pooling_convention="full", count_include_pad=False)
    return inferred_shapes(y, x0=in0.shape)


in0 = np.zeros([0, 0, 2], np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check_shape(outputs[0], [0, 0, 1])
