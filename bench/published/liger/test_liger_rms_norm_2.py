"""Liger-Kernel's RMS norm in each of its modes, with its backward pass."""

import functools

import torch
import torch.distributed.tensor  # Liger uses this without importing it.
from liger_kernel.ops.rms_norm import LigerRMSNormFunction

import shapefuzz


def rms_norm(x, w, eps, offset):
    y = x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + eps)
    return y if w is None else y * (offset + w)


kernel = functools.partial(shapefuzz.kernel, device="cuda", backward=True, reference=rms_norm)
OPTIONS = "w?: bf16|f32[d], eps=1e-6|1e-5, offset=0.0|1.0"


# Liger refuses a row of more than 65,536.
@kernel(
    f"Rms(x: bf16|f32[n, t, d], {OPTIONS}) -> y where 0 < d <= 65536 "
    "varying casting=llama|gemma, reuses_dy=1|0, row_mode=0|1, weights=same|f32"
)
def test_rms_norm(x, w, eps, offset, casting, reuses_dy, row_mode, weights):
    w = w.float() if w is not None and weights == "f32" else w
    return LigerRMSNormFunction.apply(x, w, eps, offset, casting, bool(reuses_dy), bool(row_mode))


# This mode is documented to compute in the input's type.
@kernel(
    f"Uncast(x: bf16|f32[rows, d], {OPTIONS}) -> y where 0 < d <= 65536 "
    "with narrow_accumulator varying reuses_dy=1|0"
)
def test_without_casting(x, w, eps, offset, reuses_dy):
    return LigerRMSNormFunction.apply(x, w, eps, offset, "none", bool(reuses_dy))


# Many short rows have kernels of their own.
@kernel(
    f"Short(x: bf16|f32[32768 + more, d], {OPTIONS}) -> y where 0 < d <= 256 "
    "varying casting=llama|gemma, reuses_dy=1|0"
)
def test_many_short_rows(x, w, eps, offset, casting, reuses_dy):
    return LigerRMSNormFunction.apply(x, w, eps, offset, casting, bool(reuses_dy))
