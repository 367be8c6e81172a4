"""Liger-Kernel's rotations, attention and mixing of streams, each with its backward pass."""

import functools

import torch
import torch.nn.functional as F
from liger_kernel.ops.fused_neighborhood_attention import LigerFusedNeighborhoodAttentionFunction
from liger_kernel.ops.llama4_rope import LigerLlama4RopeFunction
from liger_kernel.ops.mhc import LigerMHCPostResFunction, LigerMHCPreFunction
from liger_kernel.ops.multi_token_attention import LigerMultiTokenAttentionFunction
from liger_kernel.ops.qwen2vl_mrope import LigerQwen2VLMRopeFunction
from liger_kernel.ops.rope import LigerRopeFunction, LigerStridedRopeFunction
from liger_kernel.ops.sparsemax import LigerSparsemaxFunction

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda", backward=True)
HEADS = "backward(dq2, dk2) -> dq, dk where b > 0, h in 1|6, g in 1|3, t > 0, d in 3|32"


def rope(q, k, cos, sin, d):
    def rotated(x):
        first, second, rest = x[..., :d], x[..., d : 2 * d], x[..., 2 * d :]
        return torch.cat([first * cos - second * sin, second * cos + first * sin, rest], -1)

    return rotated(q), rotated(k)


@kernel(
    "Rope(q: f32[b, h, t, 2 * d + rest], k: f32[b, g, t, 2 * d + rest], "
    "cos: f32[tables, t, d] in -1..=1, sin: f32[tables, t, d] in -1..=1) "
    "-> q2, k2: f32[b, g, t, 2 * d + rest] backward(dq2, dk2) -> dq, dk "
    "where b > 0, 0 < h <= 32, 0 < g <= 32, t > 0, 0 < d <= 128, rest in 0|4, "
    "(tables - 1) * (tables - b) == 0 with large",
    reference=lambda q, k, cos, sin, d: rope(q, k, cos[:, None], sin[:, None], d),
)
def test_rope(q, k, cos, sin):
    # It rotates q and k in place.
    return LigerRopeFunction.apply(q.clone(), k.clone(), cos.repeat(1, 1, 2), sin.repeat(1, 1, 2))


@kernel(
    "StridedRope(q: f32[t, b, h, 2 * d + rest] strided, k: f32[t, b, g, 2 * d + rest] row_strided, "
    "cos: f32[t, d] in -1..=1, sin: f32[t, d] in -1..=1) "
    f"-> q2, k2: f32[t, b, g, 2 * d + rest] {HEADS}, rest in 0|4",
    reference=lambda q, k, cos, sin, d: rope(q, k, cos[:, None, None], sin[:, None, None], d),
)
def test_strided_rope(q, k, cos, sin):
    return LigerStridedRopeFunction.apply(q, k, cos, sin)


def multimodal_rope(q, k, cos, sin, d):
    def sections(x):
        return torch.cat([x[0, ..., :1], x[1, ..., 1 : d - 1], x[2, ..., d - 1 :]], -1)[:, None]

    return rope(q, k, sections(cos), sections(sin), d)


@kernel(
    "MultimodalRope(q: f32[b, h, t, 2 * d], k: f32[b, g, t, 2 * d], "
    "cos: f32[3, b, t, d] in -1..=1, sin: f32[3, b, t, d] in -1..=1) "
    f"-> q2, k2: f32[b, g, t, 2 * d] {HEADS}",
    reference=multimodal_rope,
)
def test_qwen2vl_mrope(q, k, cos, sin, d):
    cos, sin = cos.repeat(1, 1, 1, 2), sin.repeat(1, 1, 1, 2)
    return LigerQwen2VLMRopeFunction.apply(q.clone(), k.clone(), cos, sin, [1, d - 2, 1])


def llama4_rope(q, k, cos, sin):
    def rotated(x):
        a, b, c, s = x[..., ::2], x[..., 1::2], cos[:, :, None], sin[:, :, None]
        return torch.stack([a * c - b * s, a * s + b * c], -1).flatten(-2)

    return rotated(q), rotated(k)


# Llama4TextRotaryEmbedding makes a table for each row of the position ids.
@kernel(
    "Llama4Rope(q: f32[b, t, h, 2 * d], k: f32[b, t, g, 2 * d], "
    "cos: f32[tables, t, d] in -1..=1, sin: f32[tables, t, d] in -1..=1) "
    f"-> q2, k2: f32[b, t, g, 2 * d] {HEADS}, (tables - 1) * (tables - b) == 0",
    reference=llama4_rope,
)
def test_llama4_rope(q, k, cos, sin):
    return LigerLlama4RopeFunction.apply(q.clone(), k.clone(), torch.complex(cos, sin))


def sparsemax(x, mask, axis):
    x = (x if mask is None else x.masked_fill(mask, -1e20)).transpose(axis, -1)
    x, n = x - x.amax(-1, keepdim=True).detach(), x.shape[-1]
    # An entry that is 1 or more below the largest has no share.
    sums = x.clamp(min=-2).topk(n).values.cumsum(-1)
    threshold = ((sums - 1) / torch.arange(1, n + 1)).amax(-1, keepdim=True)
    return (x - threshold).relu().transpose(axis, -1)


# Attention masks in transformers use the lowest number of the type.
@kernel(
    "Sparsemax(x: bf16|f32[m, n] in -1e9..1e9, mask?: bool[m, n], axis=-1|0) -> y where m > 0, n > 0",
    reference=sparsemax,
    backward=False,
)
def test_sparsemax(x, mask, axis):
    x = x if mask is None else x.masked_fill(mask, torch.finfo(x.dtype).min)
    return LigerSparsemaxFunction.apply(x, axis)


def multi_token_attention(scores, w, bias, k, t, g):
    future = torch.ones(t, t, dtype=torch.bool).triu(1)
    shares = scores.masked_fill(future, -torch.inf).softmax(-1)
    y = F.conv2d(F.pad(shares, (k // 2, k // 2, k - 1, 0)), w, bias, groups=g)
    return y.masked_fill(future, 0)


@kernel(
    "MultiToken(scores: f32[b, 2, t, t] finite, w: f32[2, 2 / g, k, k] finite, bias?: f32[2]) -> y "
    "where b > 0, 0 < t <= 70, g in 1|2, k in 1|3 typical t in 70",
    reference=multi_token_attention,
)
def test_multi_token_attention(scores, w, bias, k, g):
    return LigerMultiTokenAttentionFunction.apply(scores, w, bias, 1, k // 2, 1, g)


def neighborhood_attention(q, k, v, size, dilation, t, d):
    distance = (torch.arange(t)[:, None] - torch.arange(t)).abs()
    far = (distance > size // 2 * dilation) | (distance % dilation != 0)
    return (q @ k.mT * d**-0.5).masked_fill(far, -torch.inf).softmax(-1) @ v


@kernel(
    "Neighborhood(q: f32[b, 2, t, d] finite, k: f32[b, 2, t, d] finite, v: f32[b, 2, t, d] finite, "
    "size=3|7, dilation=1|2) -> y where 0 < b <= 2, t in 5|20|70, d in 8|24 typical t in 70",
    reference=neighborhood_attention,
)
def test_neighborhood_attention(q, k, v, size, dilation):
    return LigerFusedNeighborhoodAttentionFunction.apply(q, k, v, size, dilation)


STREAMS = "where t > 0, n in 2|3|4, d in 5|300"


@kernel(
    f"MixIn(x: f32[t, n, d], shares: f32[t, n]) -> y: f32[t, d] {STREAMS}",
    reference=lambda x, shares: (x * shares[..., None]).sum(1),
)
def test_mhc_pre(x, shares):
    return LigerMHCPreFunction.apply(x, shares)


@kernel(
    f"MixOut(x: f32[t, n, d], f: f32[t, d], shares: f32[t, n], mix: f32[t, n, n]) -> y {STREAMS}",
    reference=lambda x, f, shares, mix: mix @ x + shares[..., None] * f[:, None],
)
def test_mhc_post_res(x, f, shares, mix):
    return LigerMHCPostResFunction.apply(x, f, shares, mix)
