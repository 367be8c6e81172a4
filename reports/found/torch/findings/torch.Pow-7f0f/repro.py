# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: Pow, torch_scalars=numbers
# wrong-value: y is 0.605, expected 0.6030227  2.9e-07; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import bf16, check, must_accept
from for_torch import REFUSALS, torch


def run(in0):
    in0 = torch.from_numpy(in0).view(torch.bfloat16)
    t0 = torch.ops.aten.pow.Tensor_Scalar(in0, -0.5)
    return [t0.float()]


in0 = np.array(bf16(np.full([], 2.75, np.float32)))  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([], 0.6015625, np.float32), None)
