"""The convolutions, norms, rotations and activations of flash-linear-attention."""

import functools
from itertools import pairwise

import torch
import torch.nn.functional as F
from fla.modules.activations.ops import logsigmoid, powglu, swiglu_linear
from fla.modules.causal_conv1d.ops import causal_conv1d, causal_conv1d_update
from fla.modules.norm.fused_norm_gate import rms_norm_gated
from fla.modules.norm.layernorm import group_norm
from fla.modules.norm.layernorm_gated import layernorm_fn
from fla.modules.rotary.ops import rotary_embedding
from fla.modules.token_shift import token_shift

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda", backward=True)
STARTS = "starts: i64[n + 1] offsets(t)"


def affine(x, w, bias):
    x = x if w is None else x * w
    return x if bias is None else x + bias


def convolve(x, w, bias, residual, state, starts, silu, d, k):
    ys, states = [], []
    for i, (start, end) in enumerate(pairwise(starts.tolist())):
        tokens = torch.cat([x.new_zeros(k, d) if state is None else state[i].T, x[0, start:end]])
        ys.append(sum(tokens[j + 1 : j + 1 + end - start] * w[:, j] for j in range(k)))
        states.append(tokens[-k:].T)
    y = affine(torch.cat(ys)[None], None, bias)
    return affine(F.silu(y) if silu else y, None, residual), torch.stack(states)


@kernel(
    "Convolve(x: f32[1, t, d] finite, w: f32[d, k] finite, bias?: f32[d], residual?: f32[1, t, d], "
    f"state?: f32[n, d, k], {STARTS}, silu=0|1) -> y, last: f32[n, d, k] "
    "where 0 < n <= 5, 0 < t <= 200, d in 3|20, k in 2|3|4",
    reference=convolve,
)
def test_causal_conv1d(x, w, bias, residual, state, starts, silu):
    activation = "silu" if silu else None
    return causal_conv1d(x, w, bias, residual, state, True, activation, cu_seqlens=starts)


def convolve_step(x, cache, w, bias, residual, silu):
    cache = torch.cat([cache[..., 1:], x[..., None]], -1)
    y = affine((cache * w).sum(-1), None, bias)
    return affine(F.silu(y) if silu else y, None, residual), cache


@kernel(
    "ConvolveStep(x: bf16|f32[n, d], cache: bf16|f32[n, d, k] dense, w: bf16|f32[d, k], "
    "bias?: bf16|f32[d], residual?: bf16|f32[n, d], silu=0|1) -> y, next over cache "
    "where n > 0, d in 3|200, k in 1|3|4",
    reference=convolve_step,
    backward=False,
)
def test_causal_conv1d_update(x, cache, w, bias, residual, silu):
    return causal_conv1d_update(x, cache, residual, w, bias, "silu" if silu else None)


def shift(x, cache, starts, d):
    before, last = [], []
    for i, (start, end) in enumerate(pairwise(starts.tolist())):
        tokens = torch.cat(
            [x.new_zeros(1, d) if cache is None else cache[i, None], x[0, start:end]]
        )
        before.append(tokens[:-1])
        last.append(tokens[-1])
    return torch.cat(before) - x, torch.stack(last)


# An empty sequence keeps its cache, as it does in the library's naive_token_shift.
@kernel(
    f"Shift(x: f32[1, t, d], cache?: f32[n, d], {STARTS}) -> y, last: f32[n, d] "
    "where 0 < n <= 5, 0 < t <= 200, d in 1|40",
    reference=shift,
)
def test_packed_token_shift(x, cache, starts):
    return token_shift(x, starts, cache, output_cache=True)


def rotate(x, cos, sin, starts, offsets, interleaved, r):
    spans = enumerate(pairwise(starts.tolist()))
    at = torch.cat([torch.arange(end - start) + offsets[i] for i, (start, end) in spans])
    cos, sin, head = cos[at, None], sin[at, None], x[..., : 2 * r]
    a, b = (head[..., ::2], head[..., 1::2]) if interleaved else head.chunk(2, -1)
    pairs = torch.stack([a * cos - b * sin, a * sin + b * cos], -1 if interleaved else -2)
    return torch.cat([pairs.flatten(-2), x[..., 2 * r :]], -1)


@kernel(
    "Rotate(x: f32[1, t, h, 2 * r + rest], cos: f32[t + 8, r] in -1..=1, "
    f"sin: f32[t + 8, r] in -1..=1, {STARTS}, offsets: i32[n] in 0..=8, interleaved=0|1) "
    "-> y backward(dy) -> dx "
    "where 0 < n <= 5, t > 0, h in 1|3, r in 1|12, rest in 0|5 varying inplace=0|1",
    reference=rotate,
)
def test_rotary_embedding(x, cos, sin, starts, offsets, interleaved, inplace):
    x = x.clone(memory_format=torch.contiguous_format) if inplace else x
    return rotary_embedding(x, cos, sin, bool(interleaved), bool(inplace), offsets, starts)


def normalize(x, rms, groups=1):
    x = x.unflatten(-1, (groups, -1))
    y = (F.rms_norm if rms else F.layer_norm)(x, x.shape[-1:], eps=1e-5)
    return y.flatten(-2)


def add_and_normalize(x, w, bias, residual, rms, g):
    x = affine(x, None, residual)
    return affine(normalize(x, rms, g), w, bias), x


# Rows of up to 512 have kernels of their own.
@kernel(
    "AddNorm(x: f32[t, g * d], w?: f32[g * d], bias?: f32[g * d], residual?: f32[t, g * d], "
    "rms=0|1) -> y, sum where 0 < t <= 300, g in 1|3, d in 5|520 typical d in 520",
    reference=add_and_normalize,
)
def test_group_norm(x, w, bias, residual, rms, g):
    return group_norm(x, w, bias, residual, prenorm=True, is_rms_norm=bool(rms), num_groups=g)


def normalize_and_gate(x, gate, w, bias, residual, activation):
    x = affine(x, None, residual)
    gate = gate.sigmoid() if activation == "sigmoid" else F.silu(gate)
    return affine(normalize(x, rms=True), w, bias) * gate, x


@kernel(
    "NormGate(x: f32[t, d], gate: f32[t, d], w?: f32[d], bias?: f32[d], residual?: f32[t, d], "
    "activation='swish'|'sigmoid') -> y, sum where 0 < t <= 300, d in 5|520 typical d in 520",
    reference=normalize_and_gate,
)
def test_rms_norm_gated(x, gate, w, bias, residual, activation):
    return rms_norm_gated(x, gate, w, bias, activation, residual, prenorm=True, eps=1e-5)


def mamba_norm(x, z, w, bias, norm_first, rms, g):
    if norm_first:
        return affine(normalize(x, rms, g), w, bias) * F.silu(z)
    return affine(normalize(x * F.silu(z), rms, g), w, bias)


@kernel(
    "MambaNorm(x: f32[t, g * d], z: f32[t, g * d], w: f32[g * d], bias?: f32[g * d], "
    "norm_first=0|1, rms=0|1) -> y where 0 < t <= 300, g in 1|3, d in 5|64",
    reference=mamba_norm,
)
def test_layernorm_fn(x, z, w, bias, norm_first, rms, d):
    return layernorm_fn(x, w, bias, z, 1e-5, d, bool(norm_first), bool(rms))


@kernel(
    "LogSigmoid(x: bf16|f32[b, t, d], temperature=1.0|16.0) -> y where b > 0, t > 0, d in 1|40",
    reference=lambda x, temperature: F.logsigmoid(x) / temperature,
)
def test_logsigmoid(x, temperature):
    return logsigmoid(x, temperature)


def power_gate(x, y):
    base = torch.where(x > 0, x, 1)
    return torch.where(x > 0, (3 / (base.sqrt() + 1) * base.log()).exp(), x) * x.sigmoid() * y


@kernel(
    "PowGlu(x: bf16|f32[t, d] finite, y: bf16|f32[t, d]) -> z where t > 0, d in 1|40",
    reference=power_gate,
)
def test_powglu(x, y):
    return powglu(x, y)


@kernel(
    "SwiGluLinear(x: f32[b, t, d], y: f32[b, t, d], w: f32[o, d], bias?: f32[o]) "
    "-> z: f32[b, t, o] where b > 0, t > 0, o > 0, d in 1|40",
    reference=lambda x, y, w, bias: F.linear(F.silu(x) * y, w, bias),
)
def test_swiglu_linear(x, y, w, bias):
    return swiglu_linear(x, y, w, bias)
