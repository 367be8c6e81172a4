# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: Gelu(approximate=none), torch_result=out_transposed
# unwritten: y[0, 0] was never written; 4 of 4 are wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept, poison_malloc
from for_torch import REFUSALS, torch


def run(in0):
    in0 = torch.from_numpy(in0)
    t0 = torch.ops.aten.empty_strided.default([2, 2], [1, 2], dtype=torch.float32)
    t1 = torch.ops.aten.gelu.out(in0, approximate="none", out=t0)
    return [t1]


poison_malloc()
in0 = np.full([2, 2], 1, np.float32)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([2, 2], 0.8413448, np.float32), 7.2e-07)
