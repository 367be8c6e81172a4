"""vLLM's rotary embeddings, and its attention over a cached prefix."""

import itertools

import torch
from vllm_modules import kernel, load

fused = load("model_executor.layers.fused_qk_norm_rope")
mrope = load("model_executor.layers.rotary_embedding.mrope")
packed = load("model_executor.layers.rotary_embedding.packed_qk_rope")
prefix = load("v1.attention.ops.prefix_prefill")


def rotate(x, cos, sin, neox):
    r, cos, sin, y = cos.shape[-1], cos[:, None], sin[:, None], x.clone()
    i, j = (slice(r), slice(r, 2 * r)) if neox else (slice(0, 2 * r, 2), slice(1, 2 * r, 2))
    y[..., i], y[..., j] = x[..., i] * cos - x[..., j] * sin, x[..., j] * cos + x[..., i] * sin
    return y


def sections(r):
    return [r - 2 * (r // 3), r // 3, r // 3]


def rotate_by_axis(q, k, cos, sin, interleaved, neox, r, d):
    at = torch.arange(r)
    axes = torch.arange(3).repeat_interleave(torch.tensor(sections(r)))
    if interleaved:
        axes = torch.where(at < r // 3 * 3, at % 3, 0)
    cos, sin = cos[axes, :, at].T, sin[axes, :, at].T
    return tuple(rotate(x.unflatten(1, (-1, d)), cos, sin, neox).flatten(1) for x in (q, k))


@kernel(
    "MRope(q: f32[t, 3 * d] in -8..8 row_strided, k: f32[t, d] in -8..8 row_strided, "
    "cos: f32[3, t, r] in -1..1, sin: f32[3, t, r] in -1..1, interleaved=0|1, neox=0|1) "
    "-> new_q over q, new_k over k where t > 0, d in 64|80, r in 11|32",
    reference=rotate_by_axis,
)
def test_triton_mrope(q, k, cos, sin, interleaved, neox, r, d):
    mrope.triton_mrope(q, k, cos, sin, sections(r), d, 2 * r, bool(interleaved), bool(neox))


def rotate_packed(x, turns):
    q, k = (rotate(x[:, i], turns[..., 0], turns[..., 1], False) for i in (0, 1))
    return torch.stack([q, k, x[:, 2]], 1)


@kernel(
    "PackedRope(x: bf16[t, 3, h, 2 * r] in -8..8 dense, turns: f32[t, r, 2] in -1..1 dense) -> y over x "
    "where t > 0, 0 < h <= 16, r in 32|36 with large",
    reference=rotate_packed,
)
def test_packed_qk_rope(x, turns):
    packed.packed_qk_rope_(x, torch.view_as_complex(turns))


def norm_and_rotate(q_gate, k, weights, cache, positions, d):
    q, gate = q_gate.unflatten(1, (-1, 2 * d)).chunk(2, -1)
    outputs = []
    for x, weight in zip((q, k[:, None]), weights, strict=True):
        x = x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6) * (weight + 1)
        outputs.append(rotate(x.bfloat16(), *cache[positions].chunk(2, -1), True).flatten(1))
    return *outputs, gate.flatten(1)


@kernel(
    "NormRope(q_gate: bf16[t, 6 * d] in -8..8 row_strided, k: bf16[t, d] in -8..8 row_strided, "
    "weights: bf16[2, d] in -2..2 dense, cache: bf16[n, 2 * r] in -1..1 dense, positions: i64[t] in 0..n) "
    "-> new_q: bf16[t, 3 * d], new_k: bf16[t, d], gate: bf16[t, 3 * d] where n > 0, d in 64|80, r in 11|32",
    reference=norm_and_rotate,
)
def test_fused_qk_rmsnorm_rope_gate(q_gate, k, weights, cache, positions, d, r):
    return fused.fused_qk_rmsnorm_rope_gate(
        q_gate, k, *weights, cache, positions, 1e-6, 3, 1, d, 2 * r, norm_beta=1.0
    )


def attend(q, k, v, keys, values, table, cached, starts, sinks, window, d):
    rows = []
    for i, (start, end) in enumerate(itertools.pairwise(starts.tolist())):
        past, pages = int(cached[i]), table[i].long()
        all_k = torch.cat([keys[pages].flatten(0, 1)[:past], k[start:end]])[:, 0]
        all_v = torch.cat([values[pages].flatten(0, 1)[:past], v[start:end]])[:, 0]
        behind = torch.arange(past, len(all_k))[:, None, None] - torch.arange(len(all_k))
        hidden = (behind < 0) | (behind >= (window or len(all_k)))
        scores = (q[start:end] @ all_k.T * d**-0.5).masked_fill(hidden, -torch.inf)
        if sinks is not None:
            scores = torch.cat([scores, sinks[:, None].expand(end - start, -1, -1)], -1)
        rows.append(scores.softmax(-1)[..., : len(all_k)].half() @ all_v)
    return torch.cat(rows)


# vLLM pads its tables to a multiple of 128 tokens.
@kernel(
    "Prefix(q: f16[t, 2, d] in -2..2 dense, k: f16[t, 1, d] in -2..2 dense, v: f16[t, 1, d] in -2..2 dense, "
    "keys: f16[n, page, 1, d] in -2..2 dense, values: f16[n, page, 1, d] in -2..2 dense, "
    "table: i32[b, 8] in 0..n dense, cached: i32[b] in 0..=3 * page dense, "
    "starts: i32[b + 1] offsets(t) distinct dense, sinks?: f32[2] in -4..4 dense, window=0|20) -> y "
    "where 0 < b <= t <= 150, b <= 4, 0 < n <= 8, page in 16|48, d in 24",
    reference=attend,
)
def test_prefix_prefill(q, k, v, keys, values, table, cached, starts, sinks, window):
    y, one, lengths = torch.empty_like(q), torch.ones((), device="cuda"), cached + starts.diff()
    keys = keys.unflatten(-1, (-1, 8)).permute(0, 2, 3, 1, 4).contiguous()
    values = values.permute(0, 2, 3, 1).contiguous()
    layout = table, starts, lengths, int(lengths.max()), int(starts.diff().max())
    prefix.context_attention_fwd(
        q, k, v, y, "auto", keys, values, *layout, one, one, sliding_window=window, sinks=sinks
    )
    return y
