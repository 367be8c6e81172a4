# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: Tile
# accepted-invalid: the kernel accepted an invalid case: a count is negative

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_torch import REFUSALS, torch


def run(in0):
    in0 = torch.empty_strided([0, 0, 0, 0], [1, 1, 1, 1], dtype=torch.float32)
    t0 = torch.ops.aten.repeat.default(in0, [-1, 0, 0, 0])
    return [t0]


in0 = np.zeros([0, 0, 0, 0], np.float32)  # input
must_refuse(REFUSALS, run, in0)
