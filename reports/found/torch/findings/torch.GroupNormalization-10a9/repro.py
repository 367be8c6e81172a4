# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: GroupNormalization(num_groups=2, epsilon=1e-05), torch_format=channels_last
# precision: y[0, 0, 0, 1] is -1.0001997, expected -1  0.00019; 1 of 4 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0, in1, in2):
    in0 = torch.from_numpy(in0)
    in1 = torch.from_numpy(in1)
    in2 = torch.from_numpy(in2)
    t0 = torch.ops.aten.contiguous.default(in0, memory_format=torch.channels_last)
    t1 = torch.ops.aten.group_norm.default(t0, 2, in1, in2, 9.999999747378752e-06)
    return [t1]


in0 = np.array([5744, 5693, 0, 0], np.float32).reshape([1, 2, 1, 2])  # x
in1 = np.array([1, 0], np.float32)  # scale
in2 = np.full([2], 0, np.float32)  # bias
outputs = must_accept(REFUSALS, run, in0, in1, in2)
check(outputs[0], np.array([1, -1, 0, 0], np.float32).reshape([1, 2, 1, 2]), np.array([0.000189, 0.000189, 3.76e-36, 3.76e-36], np.float64).reshape([1, 2, 1, 2]))
