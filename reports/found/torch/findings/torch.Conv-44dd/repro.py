# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: Conv(auto_pad=NOTSET, group=1)
# wrong-shape: the kernel gave y the shape [0, 0, 1], expected [0, 1, 1]

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0, in1):
    in0 = torch.empty_strided([0, 0, 1], [1, 1, 1], dtype=torch.float32)
    in1 = torch.empty_strided([1, 0, 1], [1, 1, 1], dtype=torch.float32)
    t0 = torch.ops.aten.convolution.default(in0, in1, None, [1], [0], [1], False, [0], 1)
    return [t0]


in0 = np.zeros([0, 0, 1], np.float32)  # x
in1 = np.zeros([1, 0, 1], np.float32)  # w
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.zeros([0, 1, 1], np.float32), None)
