# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: Attention(is_causal=0)
# accepted-invalid: the kernel accepted an invalid case: the shapes of q, k and v do not agree

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_torch import REFUSALS, torch


def run(in0, in1, in2):
    in0 = torch.empty_strided([0, 0, 0, 1], [1, 1, 1, 1], dtype=torch.float32)
    in1 = torch.empty_strided([0, 0, 0, 0], [1, 1, 1, 1], dtype=torch.float32)
    in2 = torch.empty_strided([0, 0, 0, 0], [1, 1, 1, 1], dtype=torch.float32)
    t0 = torch.ops.aten.scaled_dot_product_attention.default(in0, in1, in2)
    return [t0]


in0 = np.zeros([0, 0, 0, 1], np.float32)  # q
in1 = np.zeros([0, 0, 0, 0], np.float32)  # k
in2 = np.zeros([0, 0, 0, 0], np.float32)  # v
must_refuse(REFUSALS, run, in0, in1, in2)
