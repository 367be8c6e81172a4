# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: Mod(fmod=1)
# precision: y[0] is nan, expected 0; 1 of 8 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0, in1):
    in0 = torch.from_numpy(in0)
    in1 = torch.from_numpy(in1)
    t0 = torch.ops.aten.fmod.Tensor(in0, in1)
    return [t0]


in0 = np.array([5, 0, 0, 0, 0, 0, 0, 0], np.float64)  # a
in1 = np.full([], 2.2250738585072014e-308, np.float64)  # b
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.full([8], 0, np.float64), None)
