"""Liger-Kernel's activations and norms, each with its backward pass."""

import functools

import torch
import torch.nn.functional as F
from liger_kernel.ops.attn_res import LigerAttnResFunction
from liger_kernel.ops.dyt import LigerDyTFunction
from liger_kernel.ops.fused_add_rms_norm import LigerFusedAddRMSNormFunction
from liger_kernel.ops.geglu import LigerGELUMulFunction
from liger_kernel.ops.group_norm import LigerGroupNormFunction
from liger_kernel.ops.layer_norm import LigerLayerNormFunction
from liger_kernel.ops.modulated_rms_norm import LigerModulatedRMSNormFunction
from liger_kernel.ops.poly_norm import LigerPolyNormFunction
from liger_kernel.ops.relu_squared import LigerReLUSquaredFunction
from liger_kernel.ops.rms_norm import LigerRMSNormFunction
from liger_kernel.ops.softmax import LigerSoftmaxFunction
from liger_kernel.ops.swiglu import LigerFusedGateUpSiLUMulFunction, LigerSiLUMulFunction

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda", backward=True)
# Liger documents a limit of 65,536 on a row.
ROWS = "where rows > 0, 0 < d <= 65536"
CASTING = "varying casting=llama|gemma|none"


def rms(x, eps=1e-6):
    return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + eps)


@kernel(
    f"GatedSilu(a: bf16|f32[rows, d], b: bf16|f32[rows, d], gate=1.0|0.7, down=1.0|1.5) -> y {ROWS}",
    reference=lambda a, b, gate, down: F.silu(a * gate) * b * down,
)
def test_swiglu(a, b, gate, down):
    return LigerSiLUMulFunction.apply(a, b, gate, down)


@kernel(
    f"GateUp(x: bf16|f32[rows, 2 * d]) -> y: bf16|f32[rows, d] {ROWS} varying overwrite=0|1",
    reference=lambda x, d: F.silu(x[:, :d]) * x[:, d:],
)
def test_fused_swiglu(x, overwrite):
    return LigerFusedGateUpSiLUMulFunction.apply(x, bool(overwrite))


@kernel(f"GeGLU(a: bf16|f32[rows, d], b: bf16|f32[rows, d], approximate=tanh) -> y {ROWS}")
def test_geglu(a, b):
    return LigerGELUMulFunction.apply(a, b)


@kernel(f"ReluSquared(x: bf16|f32[rows, d] no_nan) -> y {ROWS}", reference=lambda x: F.relu(x) ** 2)
def test_relu_squared(x):
    return LigerReLUSquaredFunction.apply(x)


# A row of more than 65,536 has kernels of its own.
@kernel("Softmax(x: bf16|f32[rows, d]) -> y where rows > 0, d > 0 typical d in 70000")
def test_softmax(x):
    return LigerSoftmaxFunction.apply(x)


@kernel(
    f"Rms(x: bf16|f32[rows, d], w?: bf16|f32[d], offset=0.0|1.0) -> y {ROWS} {CASTING}",
    reference=lambda x, w, offset: rms(x) if w is None else rms(x) * (w + offset),
)
def test_rms_norm(x, w, offset, casting):
    return LigerRMSNormFunction.apply(x, w, 1e-6, offset, casting)


@kernel(
    "AddRms(x: bf16|f32[rows, d], r: bf16|f32[rows, d], w: bf16|f32[d], offset=0.0|1.0) -> y, s "
    f"{ROWS} {CASTING}",
    reference=lambda x, r, w, offset: (rms(x + r) * (w + offset), x + r),
)
def test_add_rms_norm(x, r, w, offset, casting):
    return LigerFusedAddRMSNormFunction.apply(x, r, w, 1e-6, offset, casting)


def modulated(x, w, scale, shift):
    y = (1 + scale[:, None]) * (rms(x) if w is None else rms(x) * w)
    return y if shift is None else y + shift[:, None]


@kernel(
    "Modulated(x: f32[b, rows, d], w?: f32[d], scale: f32[b, d], shift?: f32[b, d]) -> y "
    f"{ROWS}, b > 0",
    reference=modulated,
)
def test_modulated_rms_norm(x, w, scale, shift):
    return LigerModulatedRMSNormFunction.apply(x, w, scale, shift, 1e-6)


@kernel(f"LayerNormalization(x: bf16|f32[rows, d], w: bf16|f32[d], b: bf16|f32[d]) -> y {ROWS}")
def test_layer_norm(x, w, b, epsilon):
    return LigerLayerNormFunction.apply(x, w, b, epsilon)


@kernel(
    "GroupNormalization(x: f16|f32[n, g * c, d], w: f16|f32[g * c], b: f16|f32[g * c], "
    "num_groups=g) -> y where n > 0, g > 0, c > 0, d > 0 with large"
)
def test_group_norm(x, w, b, g, c, epsilon):
    return LigerGroupNormFunction.apply(x, w, b, g * c, g, epsilon)


@kernel(
    f"Poly(x: f32[rows, d], w: f32[3], b: f32[]) -> y {ROWS}",
    reference=lambda x, w, b: w[0] * rms(x**3) + w[1] * rms(x**2) + w[2] * rms(x) + b,
)
def test_poly_norm(x, w, b):
    return LigerPolyNormFunction.apply(x, w, b)


@kernel(
    f"DyT(x: f32[rows, d], alpha: f32[1], gamma: f32[d], beta: f32[d]) -> y {ROWS}",
    reference=lambda x, alpha, gamma, beta: gamma * torch.tanh(alpha * x) + beta,
)
def test_dyt(x, alpha, gamma, beta):
    return LigerDyTFunction.apply(x, alpha, gamma, beta)


def attention_residual(v, query, w):
    weights = (rms(v) * w * query).sum(-1).softmax(0)
    return (weights[..., None] * v).sum(0)


@kernel(
    "AttnRes(v: f32[n, 1, rows, d] finite, query: f32[d] finite, w: f32[d] finite) -> y: f32[1, rows, d] "
    f"{ROWS}, 0 < n <= 16",
    reference=attention_residual,
)
def test_attention_residual(v, query, w):
    return LigerAttnResFunction.apply(v, query, w, 1e-6)
