# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: ConvTranspose(auto_pad=NOTSET, group=1)
# precision: y[0, 0, 1] is 0.996, expected 0.99560547  4.8e-07; 1 of 3 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0, in1):
    in0 = torch.from_numpy(in0)
    in1 = torch.from_numpy(in1)
    t0 = torch.ops.aten.convolution.default(in0, in1, None, [1], [0], [1], True, [0], 1)
    return [t0]


in0 = np.array([-1, 3], np.float16).reshape([1, 1, 2])  # x
in1 = np.array([0.9985, 2], np.float16).reshape([1, 1, 2])  # w
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.array([-0.9985, 0.9956, 6], np.float16).reshape([1, 1, 3]), None)
