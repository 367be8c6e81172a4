# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: Attention(is_causal=0)
# rejected-valid: the kernel refused a valid case: Dimension specified as -2 but tensor has no dimensions

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0, in1, in2, in3, in4, in5):
    in0 = torch.from_numpy(in0)
    in1 = torch.from_numpy(in1)
    in2 = torch.from_numpy(in2)
    in3 = torch.from_numpy(in3)
    in4 = torch.empty_strided([1, 1, 0, 1], [1, 1, 1, 1], dtype=torch.float32)
    in5 = torch.empty_strided([1, 1, 0, 1], [1, 1, 1, 1], dtype=torch.float32)
    t0 = torch.ops.aten.cat.default([in4, in1], 2)
    t1 = torch.ops.aten.cat.default([in5, in2], 2)
    t2 = torch.ops.aten.scaled_dot_product_attention.default(in0, t0, t1, attn_mask=in3)
    return [t2]


in0 = np.full([1, 1, 1, 1], 0, np.float32)  # q
in1 = np.full([1, 1, 1, 1], 0, np.float32)  # k
in2 = np.full([1, 1, 1, 1], 0, np.float32)  # v
in3 = np.full([], 0, np.float32)  # attn_mask
in4 = np.zeros([1, 1, 0, 1], np.float32)  # past_key
in5 = np.zeros([1, 1, 0, 1], np.float32)  # past_value
outputs = must_accept(REFUSALS, run, in0, in1, in2, in3, in4, in5)
check(outputs[0], np.full([1, 1, 1, 1], 0, np.float32), 1.18e-38)
