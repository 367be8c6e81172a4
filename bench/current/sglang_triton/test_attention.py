"""SGLang's attention and rotary embeddings."""

import itertools

import torch
from sglang_modules import kernel, load

decode = load("attention.decode_attention")
extend = load("attention.extend_attention")
merge = load("attention.merge_state")
prefill = load("attention.prefill_attention")
rotary = load("attention.rotary_triton")


@kernel(
    "VarlenAttention(q: f16[t, 2 * h, d] finite row_strided, k: f16[t, h, d] finite row_strided, "
    "v: f16[t, h, d] finite row_strided, starts: i32[b + 1] offsets(t) dense, is_causal=0|1) -> y "
    "where 0 < t <= 200, 0 < b <= 8, h in 1|2, d in 32|80"
)
def test_context_attention_fwd(q, k, v, starts, is_causal):
    y, lengths = torch.empty_like(q), starts.diff()
    prefill.context_attention_fwd(q, k, v, y, starts, lengths, int(lengths.max()), bool(is_causal))
    return y


@kernel(
    "PagedAttention(q: f16[b, g * h, d] finite dense, keys: f16[n, 1, h, d] dense, values: f16[n, 1, h, d] dense, "
    "table: i64[b, width] in 0..n dense, lengths: i32[b] in 1..=width dense, scale=0.125, softcap=0|30) -> y "
    "where 0 < b <= 4, n > 0, 0 < width <= 300, g in 1|3|20, h in 2, d in 32|80 varying splits=4|1"
)
def test_decode_attention_fwd(q, keys, values, table, lengths, softcap, splits, d, width):
    y, lse = torch.empty_like(q), q.new_empty(*q.shape[:2], 4, dtype=torch.float32)
    starts = torch.nn.functional.pad(lengths.cumsum(0), (1, 0)).int()
    slots = table[torch.arange(width, device="cuda") < lengths[:, None]]
    scratch = lse.new_empty(*lse.shape, d), lse, torch.full_like(lengths, splits), 4
    decode.decode_attention_fwd(
        q, keys[:, 0], values[:, 0], y, starts, slots, *scratch, 0.125, 1.0, 1.0, float(softcap)
    )
    return y


def attend(q, k, v, keys, values, slots, cached, starts, sinks, window):
    rows = []
    for i, (start, end) in enumerate(itertools.pairwise(starts.tolist())):
        past = slots[int(cached[i]) : int(cached[i + 1])]
        all_k = torch.cat([keys[past], k[start:end]])[:, 0]
        all_v = torch.cat([values[past], v[start:end]])[:, 0]
        behind = torch.arange(len(past), len(all_k))[:, None, None] - torch.arange(len(all_k))
        hidden = (behind < 0) | (behind > (window or len(all_k)))
        scores = (q[start:end] @ all_k.T / 8).masked_fill(hidden, -torch.inf)
        if sinks is not None:
            scores = torch.cat([scores, sinks[:, None].expand(end - start, -1, -1)], -1)
        rows.append(scores.softmax(-1)[..., : len(all_k)].half() @ all_v)
    return torch.cat(rows)


@kernel(
    "Extend(q: f16[t, 2, d] in -2..2 dense, k: f16[t, 1, d] in -2..2 dense, v: f16[t, 1, 16] in -2..2 dense, "
    "keys: f16[n, 1, d] in -2..2 dense, values: f16[n, 1, 16] in -2..2 dense, slots: i64[p] in 0..n dense, "
    "cached: i32[b + 1] offsets(p) dense, starts: i32[b + 1] offsets(t) distinct dense, "
    "sinks?: f32[2] in -4..4 dense, window=0|20) -> y: f16[t, 2, 16] "
    "where 0 < b <= t <= 150, b <= 4, 0 < n <= 200, p <= 200, d in 24|192",
    reference=attend,
)
def test_extend_attention_fwd(q, k, v, keys, values, slots, cached, starts, sinks, window, t):
    y = q.new_empty(t, 2, 16)
    layout = starts, cached, slots, None, True, None, int(starts.diff().max())
    options = {"sliding_window_size": window or -1, "sinks": sinks}
    extend.extend_attention_fwd(q, k, v, y, keys, values, *layout, 1.0, 1.0, 0.125, **options)
    return y


@kernel(
    "MergeAttentionStates(a: f16[t, h, d] finite dense, a_lse: f32[t, h] finite dense, "
    "b: f16[t, h, d] finite dense, b_lse: f32[t, h] finite dense) -> y, lse where t > 0, 0 < h <= 128, d in 8|80|512 with large"
)
def test_merge_state(a, a_lse, b, b_lse):
    return merge.merge_state_triton(a, a_lse, b, b_lse)


def rotate(q, k, cache, positions, axes, neox, d):
    """Turns pair i of each head by the token's position along axes[i]."""
    r, at = len(axes), torch.arange(len(axes))
    cos, sin = (cache[positions[axes].T, at + first][:, None] for first in (0, r))
    i, j = (at, at + r) if neox else (2 * at, 2 * at + 1)
    x = torch.cat([q, k], 1).unflatten(1, (-1, d))
    y = x.clone()
    y[..., i], y[..., j] = x[..., i] * cos - x[..., j] * sin, x[..., j] * cos + x[..., i] * sin
    return y[:, :3].flatten(1), y[:, 3]


ROTARY = (
    "(q: f32[t, 3 * d] in -8..8 dense, k: f32[t, d] in -8..8 dense, cache: f32[n, 2 * r] in -1..1 dense, "
    "positions: i64[3, t] in 0..n row_strided, neox=0|1{}) -> new_q over q, new_k over k "
    "where t > 0, n > 0, d in 64|80, r in 11|32"
)


def rotate_by_axis(q, k, cache, positions, neox, interleaved, d, r):
    third = r // 3
    axes = [0] * (r - 2 * third) + [1] * third + [2] * third
    if interleaved:
        axes = [0, 1, 2] * third + [0] * (r % 3)
    return rotate(q, k, cache, positions, torch.tensor(axes), neox, d)


@kernel("MRope" + ROTARY.format(", interleaved=0|1"), reference=rotate_by_axis)
def test_triton_mrope_fused(q, k, cache, positions, neox, interleaved, d, r):
    sections = [r - 2 * (r // 3), r // 3, r // 3]
    style = bool(interleaved), False, bool(neox), None
    rotary.triton_mrope_fused(q, k, cache, positions, sections, d, 2 * r, *style)


def rotate_as_ernie(q, k, cache, positions, neox, d, r):
    return rotate(q, k, cache, positions, torch.tensor([1, 2] * 4 + [0] * (r - 8)), neox, d)


@kernel("Ernie" + ROTARY.format(""), reference=rotate_as_ernie)
def test_triton_ernie45_rope_fused(q, k, cache, positions, neox, d, r):
    sections = [4, 4, r - 8]
    rotary.triton_ernie45_rope_fused_inplace(q, k, cache, positions, sections, d, 2 * r, bool(neox))
