"""ONNX Runtime's attention operators and rotary embeddings."""

import numpy as np
from one_node import kernel, plus, rotated, run, softmax


def packed(x):
    """Turns [batch, head, token, depth] into [batch, token, head * depth]."""
    return x.transpose(0, 2, 1, 3).reshape(x.shape[0], x.shape[2], -1)


def grouped(q, k, v, keys, values, before, new, angles, bias, sink, window, softcap, g):
    y, d = np.zeros_like(q), q.shape[-1]
    for i, (start, count) in enumerate(zip(before, new)):
        queries, fresh, end = q[i, :, :count], k[i, :, :count], start + count
        if angles is not None:
            queries, fresh = (rotated(x, *angles[:, start:end], 0) for x in (queries, fresh))
        all_keys = np.concatenate([keys[i, :, :start], fresh], 1).repeat(g, 0)
        all_values = np.concatenate([values[i, :, :start], v[i, :, :count]], 1).repeat(g, 0)
        scores = queries @ all_keys.mT / np.sqrt(d)
        scores = softcap * np.tanh(scores / softcap) if softcap else scores
        scores = scores if bias is None else scores + bias[i, :, :count, :end]
        age = np.arange(start, end)[:, None] - np.arange(end)
        scores = np.where((age >= 0) & (age < (window or end)), scores, -np.inf)
        if sink is not None:
            sinks = np.broadcast_to(sink[:, None, None], (len(sink), count, 1))
            scores = np.concatenate([scores, sinks], -1)
        y[i, :, :count] = softmax(scores)[..., :end] @ all_values
    return y


def resident(history, lengths, capacity, window):
    """Lays out a windowed cache as the operator's documentation does."""
    cache = np.zeros((*history.shape[:2], capacity, history.shape[3]), history.dtype)
    step = capacity - window + 1
    for i, total in enumerate(lengths):
        kept = total if total <= capacity else total + step * ((capacity - total) // step)
        cache[i, :, :kept] = history[i, :, total - kept : total]
    return cache


@kernel(
    "Grouped(q: f16|f32[b, h * g, s, 16 * e] finite, k: f16|f32[b, h, s, 16 * e] finite, "
    "v: f16|f32[b, h, s, 16 * e] finite, keys: f16|f32[b, h, p + s, 16 * e] finite, "
    "values: f16|f32[b, h, p + s, 16 * e] finite, before: i32[b] in 0..=p, new: i32[b] in 1..=s, "
    "angles?: f16|f32[2, p + s, 8 * e] in -1..=1, bias?: f16|f32[b, h * g, s, p + s] finite, "
    "sink?: f16|f32[h * g] finite, window=0|1|3|8, softcap=0|20) -> y "
    "where 0 < b <= 4, 0 < h <= 4, 0 < g <= 4, s > 0, 0 < e <= 8 "
    "varying cache=whole|windowed, slack=0|2, qkv=apart|together",
    reference=grouped,
)
def test_group_query_attention(
    q, k, v, keys, values, before, new, angles, bias, sink, window, softcap, cache, slack, qkv
):
    total, is_windowed = np.int32(keys.shape[2]), cache == "windowed" and window > 0
    if is_windowed:
        keys, values = (resident(x, before, window + slack, window) for x in (keys, values))
    inputs = [packed(q), packed(k), packed(v)]
    inputs = [np.concatenate(inputs, -1), None, None] if qkv == "together" else inputs
    inputs += [keys, values, before + new - 1, total, *([None] * 2 if angles is None else angles)]
    y, _, _ = run(
        "GroupQueryAttention",
        [*inputs, None, bias, sink, None, None, None, None, new],
        3,
        num_heads=q.shape[1],
        kv_num_heads=k.shape[1],
        do_rotary=int(angles is not None),
        local_window_size=window or -1,
        sliding_window_cache=int(is_windowed),
        softcap=float(softcap),
    )
    y = y.reshape(len(q), q.shape[2], q.shape[1], -1).transpose(0, 2, 1, 3)
    # The rows of padding are unspecified.
    return np.where(np.arange(q.shape[2])[:, None] < new[:, None, None, None], y, 0)


def multi_head(q, k, v, keys, values, lengths, bias, causal, p, s, d):
    k, v = np.concatenate([keys, k], 2), np.concatenate([values, v], 2)
    scores = plus(q @ k.mT / np.sqrt(d), bias)
    # Both masks are added to the scores, and mask_filter_value is -10000 by default.
    if lengths is not None:
        scores = np.where(np.arange(p + s) < lengths[:, None, None, None], scores, scores - 10000)
    if causal:
        scores = scores + np.where(np.tri(s, p + s, p, bool), 0, -np.inf)
    return packed(softmax(scores) @ v), k, v


@kernel(
    "Heads(q: f32[b, h, s, d] finite, k: f32[b, h, s, d] finite, v: f32[b, h, s, d] finite, "
    "keys: f32[b, h, p, d] finite, values: f32[b, h, p, d] finite, lengths?: i32[b] in 1..=p + s, "
    "bias?: f32[1 + own * (b - 1), 1 + each * (h - 1), s, p + s] finite, causal=0|1) "
    "-> y: [b, s, h * d], new_keys: [b, h, p + s, d], new_values: [b, h, p + s, d] "
    "where b > 0, h > 0, s > 0, d > 0, own <= 1, each <= 1 varying mask=lengths|flags",
    reference=multi_head,
)
def test_multi_head_attention(q, k, v, keys, values, lengths, bias, causal, mask, h, p, s):
    if lengths is not None and mask == "flags":
        lengths = (np.arange(p + s) < lengths[:, None]).astype(np.int32)
    inputs = [packed(q), packed(k), packed(v), None, lengths, bias, *[keys, values] * (p > 0)]
    return run("MultiHeadAttention", inputs, 3, num_heads=h, unidirectional=causal)


def linear(q, k, v, state, decay, beta, b, h, g, s, d, e):
    state, rows = np.zeros((b, h, d, e)) if state is None else state, []
    for t in range(s):
        key, value = k[:, :, t, None], v[:, :, t, None]
        if decay is not None:
            state = state * np.exp(decay[:, :, t, :, None])
        if beta is not None:
            value = beta[:, :, t, None] * (value - key @ state)
        state = state + key.mT * value
        rows.append((q[:, :, t].reshape(b, h, g, d) @ state).reshape(b, -1) / np.sqrt(d))
    return np.stack(rows, 1), state


@kernel(
    "Linear(q: f32[b, h * g, s, d] finite, k: f32[b, h, s, d] in -1..=1, "
    "v: f32[b, h, s, e] finite, state?: f32[b, h, d, e] finite, "
    "decay?: f32[b, h, s, 1 + own * (d - 1)] in -20..=0, "
    "beta?: f32[b, 1 + each * (h - 1), s, 1] in 0..=1) -> y: [b, s, h * g * e], last: [b, h, d, e] "
    "where b > 0, h > 0, g > 0, 0 < s <= 20, d > 0, e > 0, own <= 1, each <= 1",
    reference=linear,
)
def test_linear_attention(q, k, v, state, decay, beta, h, g):
    rule = "_".join(["gated"] * (decay is not None) + ["delta"] * (beta is not None)) or "linear"
    gates = [None if x is None else packed(x) for x in (decay, beta)]
    inputs = [packed(q), packed(k), packed(v), state, *gates]
    return run("LinearAttention", inputs, 2, q_num_heads=h * g, kv_num_heads=h, update_rule=rule)


ROTARY = (
    "x: f16|f32[b, h, s, 2 * r + 2 * rest], cos: f16|f32[n, r] in -1..=1, "
    "sin: f16|f32[n, r] in -1..=1, interleaved=0|1"
)
ROTARY_SIZES = "where b > 0, h > 0, 0 < s <= n, r > 0"


def rotary(op, x, positions, cos, sin, layout, **attributes):
    b, h, s, _ = x.shape
    inputs = [packed(x) if layout == "packed" else x, positions, cos, sin]
    (y,) = run(op, inputs, num_heads=h, rotary_embedding_dim=2 * cos.shape[1], **attributes)
    return y.reshape(b, s, h, -1).transpose(0, 2, 1, 3) if layout == "packed" else y


@kernel(
    f"Rotary({ROTARY}, positions: i64[b, s] in 0..n) -> y {ROTARY_SIZES} "
    "varying layout=packed|heads",
    reference=lambda x, cos, sin, positions, interleaved: rotated(
        x, cos[positions][:, None], sin[positions][:, None], interleaved
    ),
)
def test_rotary_embedding(x, cos, sin, positions, interleaved, layout):
    return rotary("RotaryEmbedding", x, positions, cos, sin, layout, interleaved=interleaved)


def multimodal(x, cos, sin, positions, interleaved, mixed, r, high, wide):
    stream = np.repeat([0, 1, 2], [r - high - wide, high, wide])
    if mixed:
        stream[:], stream[1 : 3 * high : 3], stream[2 : 3 * wide : 3] = 0, 1, 2
    chosen = positions[stream].transpose(1, 2, 0)[:, None], np.arange(r)
    return rotated(x, cos[chosen], sin[chosen], interleaved)


@kernel(
    f"Multimodal({ROTARY}, positions: i64[3, b, s] in 0..n, mixed=0|1, high=high, wide=wide) -> y "
    f"{ROTARY_SIZES}, high + wide <= r varying layout=packed|heads",
    reference=multimodal,
)
def test_m_rotary_embedding(x, cos, sin, positions, interleaved, mixed, layout, r, high, wide):
    sections = {"mrope_section": [r - high - wide, high, wide], "mrope_layout": mixed}
    return rotary(
        "MRotaryEmbedding", x, positions, cos, sin, layout, interleaved=interleaved, **sections
    )
