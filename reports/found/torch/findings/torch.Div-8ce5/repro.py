# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: Div
# crash: SIGFPE, Floating point exception

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import may_refuse
from for_torch import REFUSALS, torch


def run(in0, in1):
    in0 = torch.from_numpy(in0)
    in1 = torch.from_numpy(in1)
    t0 = torch.ops.aten.div.Tensor_mode(in0, in1, rounding_mode="trunc")
    return [t0]


in0 = np.full([], -9223372036854775808, np.int64)  # a
in1 = np.full([], -1, np.int64)  # b
may_refuse(REFUSALS, run, in0, in1)
