# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: AveragePool(auto_pad=SAME_UPPER, kernel_shape=[5, 1, 3], ceil_mode=0, count_include_pad=0)
# rejected-valid: the kernel refused a valid case: input image (T: 1 H: 1 W: 1) smaller than kernel size (kT: 5 kH: 1 kW: 3)

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0):
    in0 = torch.empty_strided([0, 1, 1, 1, 1], [1, 1, 1, 1, 1], dtype=torch.float32)
    t0 = torch.ops.aten.avg_pool3d.default(in0, [5, 1, 3], [1, 1, 1], [2, 0, 1], False, False)
    return [t0]


in0 = np.zeros([0, 1, 1, 1, 1], np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.zeros([0, 1, 1, 1, 1], np.float32), None)
