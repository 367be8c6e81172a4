"""Liger-Kernel's RMSNorm, which documents a limit of 65,536 on a row."""

import torch
from liger_kernel.ops.rms_norm import LigerRMSNormFunction

import shapefuzz


@shapefuzz.kernel(
    "Rms(x: bf16|f32[rows, d], w: bf16|f32[d]) -> y where rows > 0, 0 < d <= 65536 with large",
    device="cuda",
    reference=lambda x, w: x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6) * w,
)
def rms_norm(x, w):
    return LigerRMSNormFunction.apply(x, w, 1e-6)
