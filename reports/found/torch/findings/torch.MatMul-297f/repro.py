# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: MatMul, torch_result=out_transposed
# rejected-valid: the kernel refused a valid case: The size of tensor a (2) must match the size of tensor b (4) at non-singleton dimension 1

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0, in1):
    in0 = torch.empty_strided([2, 2, 0], [2, 1, 1], dtype=torch.float32)
    in1 = torch.empty_strided([0], [1], dtype=torch.float32)
    t0 = torch.ops.aten.empty_strided.default([2, 2], [1, 2], dtype=torch.float32)
    t1 = torch.ops.aten.matmul.out(in0, in1, out=t0)
    return [t1]


in0 = np.zeros([2, 2, 0], np.float32)  # a
in1 = np.zeros([0], np.float32)  # b
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.full([2, 2], 0, np.float32), None)
