# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: IndexPut(accumulate=0)
# rejected-valid: the kernel refused a valid case: shape mismatch: value tensor of shape [1] cannot be broadcast to indexing result of shape []

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0, in1, in2):
    in0 = torch.from_numpy(in0)
    in1 = torch.from_numpy(in1)
    in2 = torch.from_numpy(in2)
    t0 = torch.ops.aten.index_put.default(in0, [in1], in2, False)
    return [t0]


in0 = np.full([1], 0, np.float32)  # x
in1 = np.full([], 0, np.int64)  # index
in2 = np.full([1], 0, np.float32)  # values
outputs = must_accept(REFUSALS, run, in0, in1, in2)
check(outputs[0], np.full([1], 0, np.float32), None)
