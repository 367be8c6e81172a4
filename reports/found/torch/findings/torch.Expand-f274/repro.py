# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: Expand
# accepted-invalid: the kernel accepted an invalid case: a dim is negative

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_torch import REFUSALS, torch


def run(in0):
    in0 = torch.empty_strided([0], [1], dtype=torch.float32)
    t0 = torch.ops.aten.expand.default(in0, [-2, 0])
    t1 = torch.ops.aten.contiguous.default(t0)
    return [t1]


in0 = np.zeros([0], np.float32)  # input
must_refuse(REFUSALS, run, in0)
