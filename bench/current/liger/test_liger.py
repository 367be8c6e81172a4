"""Liger-Kernel's autograd functions, each with its backward pass."""

import functools

import torch
import torch.nn.functional as F
from liger_kernel.ops.attn_res import LigerAttnResFunction
from liger_kernel.ops.cross_entropy import LigerCrossEntropyFunction
from liger_kernel.ops.dyt import LigerDyTFunction
from liger_kernel.ops.fused_add_rms_norm import LigerFusedAddRMSNormFunction
from liger_kernel.ops.geglu import LigerGELUMulFunction
from liger_kernel.ops.group_norm import LigerGroupNormFunction
from liger_kernel.ops.jsd import LigerJSDFunction
from liger_kernel.ops.kl_div import LigerKLDivLossFunction
from liger_kernel.ops.layer_norm import LigerLayerNormFunction
from liger_kernel.ops.modulated_rms_norm import LigerModulatedRMSNormFunction
from liger_kernel.ops.poly_norm import LigerPolyNormFunction
from liger_kernel.ops.relu_squared import LigerReLUSquaredFunction
from liger_kernel.ops.rms_norm import LigerRMSNormFunction
from liger_kernel.ops.rope import LigerRopeFunction
from liger_kernel.ops.softmax import LigerSoftmaxFunction
from liger_kernel.ops.swiglu import LigerFusedGateUpSiLUMulFunction, LigerSiLUMulFunction
from liger_kernel.ops.tvd import LigerTVDLossFunction

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda", backward=True)
# Liger documents a limit of 65,536 on a row.
ROWS = "where rows > 0, 0 < d <= 65536"


def rms(x, eps=1e-6):
    return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + eps)


@kernel(
    f"SwiGLU(a: bf16|f32[rows, d], b: bf16|f32[rows, d]) -> y {ROWS}",
    reference=lambda a, b: F.silu(a) * b,
)
def test_swiglu(a, b):
    return LigerSiLUMulFunction.apply(a, b)


@kernel(
    f"GateUp(x: bf16|f32[rows, 2 * d]) -> y: bf16|f32[rows, d] {ROWS}",
    reference=lambda x, d: F.silu(x[:, :d]) * x[:, d:],
)
def test_fused_swiglu(x):
    return LigerFusedGateUpSiLUMulFunction.apply(x)


@kernel(f"GeGLU(a: bf16|f32[rows, d], b: bf16|f32[rows, d], approximate=tanh) -> y {ROWS}")
def test_geglu(a, b):
    return LigerGELUMulFunction.apply(a, b)


@kernel(f"ReluSquared(x: bf16|f32[rows, d] no_nan) -> y {ROWS}", reference=lambda x: F.relu(x) ** 2)
def test_relu_squared(x):
    return LigerReLUSquaredFunction.apply(x)


@kernel(f"Softmax(x: bf16|f32[rows, d]) -> y {ROWS}")
def test_softmax(x):
    return LigerSoftmaxFunction.apply(x)


@kernel(f"Rms(x: bf16|f32[rows, d], w: bf16|f32[d]) -> y {ROWS}", reference=lambda x, w: rms(x) * w)
def test_rms_norm(x, w):
    return LigerRMSNormFunction.apply(x, w, 1e-6)


@kernel(
    f"AddRms(x: bf16|f32[rows, d], r: bf16|f32[rows, d], w: bf16|f32[d]) -> y, s {ROWS}",
    reference=lambda x, r, w: (rms(x + r) * w, x + r),
)
def test_add_rms_norm(x, r, w):
    return LigerFusedAddRMSNormFunction.apply(x, r, w, 1e-6)


@kernel(
    f"Modulated(x: f32[rows, d], w: f32[d], scale: f32[rows, d], shift: f32[rows, d]) -> y {ROWS}",
    reference=lambda x, w, scale, shift: (1 + scale) * (rms(x) * w) + shift,
)
def test_modulated_rms_norm(x, w, scale, shift):
    return LigerModulatedRMSNormFunction.apply(x, w, scale, shift, 1e-6)


@kernel(f"LayerNormalization(x: bf16|f32[rows, d], w: bf16|f32[d], b: bf16|f32[d]) -> y {ROWS}")
def test_layer_norm(x, w, b, epsilon):
    return LigerLayerNormFunction.apply(x, w, b, epsilon)


@kernel(
    "GroupNormalization(x: f32[n, g * c, d], w: f32[g * c], b: f32[g * c], num_groups=g) -> y "
    "where n > 0, g > 0, c > 0, d > 0"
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


@kernel(
    "CrossEntropy(x: bf16|f32[rows, d], labels: i64[rows] in 0..d or -100, smoothing=0.0|0.1) "
    f"-> loss: bf16|f32[rows] {ROWS}",
    reference=lambda x, labels, smoothing: F.cross_entropy(
        x, labels, reduction="none", label_smoothing=smoothing
    ),
)
def test_cross_entropy(x, labels, smoothing):
    # It leaves the gradient in the logits.
    return LigerCrossEntropyFunction.apply(x.clone(), labels, None, -100, 0.0, smoothing, "none")[0]


@kernel(
    f"KL(x: f32[rows, d] in -20..0, target: f32[rows, d] in 1e-6..1) -> loss: f32[] backward(dloss) -> dx {ROWS}",
    reference=lambda x, target: F.kl_div(x, target, reduction="batchmean"),
)
def test_kl_div(x, target):
    return LigerKLDivLossFunction.apply(x, target)


@kernel(
    f"TVD(p: f32[rows, d] in 0..1, q: f32[rows, d] in 0..1) -> loss: f32[] backward(dloss) -> dp {ROWS}",
    reference=lambda p, q, rows: 0.5 * (p - q).abs().sum() / rows,
)
def test_tvd(p, q):
    return LigerTVDLossFunction.apply(p, q)


def jsd(log_q, log_p):
    log_mean = torch.log(0.5 * log_p.exp() + 0.5 * log_q.exp())
    return sum(0.5 * (x.exp() * (x - log_mean)).sum() for x in (log_p, log_q)) / len(log_q)


@kernel(
    f"JSD(log_q: f32[rows, d] in -20..0, log_p: f32[rows, d] in -20..0) -> loss: f32[] backward(dloss) -> dq {ROWS}",
    reference=jsd,
)
def test_jsd(log_q, log_p):
    return LigerJSDFunction.apply(log_q, log_p)


def rope(q, k, cos, sin):
    def rotated(x):
        first, second = x.chunk(2, -1)
        return torch.cat([first * cos - second * sin, second * cos + first * sin], -1)

    return rotated(q), rotated(k)


@kernel(
    "Rope(q: f32[b, h, t, 2 * d], k: f32[b, g, t, 2 * d], cos: f32[t, d] in -1..=1, sin: f32[t, d] in -1..=1) "
    "-> q2, k2: f32[b, g, t, 2 * d] backward(dq2, dk2) -> dq, dk "
    "where b > 0, 0 < h <= 32, 0 < g <= 32, t > 0, 0 < d <= 128",
    reference=rope,
)
def test_rope(q, k, cos, sin):
    # It rotates q and k in place.
    return LigerRopeFunction.apply(q.clone(), k.clone(), cos.repeat(1, 1, 2), sin.repeat(1, 1, 2))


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
