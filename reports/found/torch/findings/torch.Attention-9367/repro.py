# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: Attention(is_causal=0)
# special-value: y[0, 0, 0, 0] is nan, expected 0; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0, in1, in2):
    in0 = torch.from_numpy(in0)
    in1 = torch.empty_strided([1, 1, 0, 1], [1, 1, 1, 1], dtype=torch.float32)
    in2 = torch.empty_strided([1, 1, 0, 1], [1, 1, 1, 1], dtype=torch.float32)
    t0 = torch.ops.aten.scaled_dot_product_attention.default(in0, in1, in2)
    return [t0]


in0 = np.full([1, 1, 1, 1], np.inf, np.float32)  # q
in1 = np.zeros([1, 1, 0, 1], np.float32)  # k
in2 = np.zeros([1, 1, 0, 1], np.float32)  # v
outputs = must_accept(REFUSALS, run, in0, in1, in2)
check(outputs[0], np.full([1, 1, 1, 1], 0, np.float32), None)
