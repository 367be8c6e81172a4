"""Causal attention with forgetting gates, windows and sinks, on a batch and on packed sequences."""

import functools
from itertools import pairwise

import torch
from fla.ops.attn.parallel import parallel_attn

import shapefuzz

INPUTS = (
    "q: f16|f32[b, t, r * h, dk] in -2..2, k: f16|f32[b, t, h, dk] in -2..2, "
    "v: f16|f32[b, t, h, dv] in -2..2, g?: f32[b, t, r * h] in -5..=0, sinks?: f32[r * h] in -8..8"
)
OPTIONS = "scale in 0.01..1, scaled=0|1, window=w, windowed=0|1"
# The reference holds a score for each pair of tokens.
OUTPUT = (
    "-> o: [b, t, r * h, dv] "
    "where 0 < t <= 1024, r > 0, h > 0, 0 < dk <= 256, dv > 0, 0 < w <= 4096"
)


def attend(q, k, v, g, sinks, scale, scaled, window, windowed, t, r, dk, starts=None):
    k, v = (x.repeat_interleave(r, 2) for x in (k, v))
    outputs = []
    for start, end in pairwise([0, t] if starts is None else sorted(set(starts.tolist()))):
        queries, keys, values = (x[:, start:end].transpose(1, 2) for x in (q, k, v))
        scores = queries @ keys.mT * (scale if scaled else dk**-0.5)
        if g is not None:
            sums = g[:, start:end].cumsum(1).mT
            scores = scores + (sums[..., None] - sums[:, :, None])
        behind = torch.arange(start, end)[:, None] - torch.arange(start, end)
        hidden = (behind < 0) | (behind >= (window if windowed else t))
        scores = scores.masked_fill(hidden, -torch.inf)
        if sinks is not None:
            scores = torch.cat([scores, sinks[:, None, None].expand(*scores.shape[:3], 1)], -1)
        outputs.append((scores.softmax(-1)[..., : end - start] @ values).transpose(1, 2))
    return torch.cat(outputs, 1)


def call(q, k, v, g, sinks, scale, scaled, window, windowed, starts):
    scale, window = scale if scaled else None, window if windowed else None
    return parallel_attn(q, k, v, g, scale, window_size=window, cu_seqlens=starts, sink_bias=sinks)


# These releases rely on block pointers being padded with 0.
kernel = functools.partial(
    shapefuzz.kernel, device="cuda", reference=attend, backward=True, masked_zeros=True
)


@kernel(f"Attend({INPUTS}, {OPTIONS}) {OUTPUT}, b > 0")
def test_batch(q, k, v, g, sinks, scale, scaled, window, windowed):
    return call(q, k, v, g, sinks, scale, scaled, window, windowed, None)


@kernel(
    f"AttendPacked({INPUTS}, starts: i32|i64[n + 1] offsets(t), {OPTIONS}) {OUTPUT}, b == 1, n > 0"
)
def test_packed(q, k, v, g, sinks, starts, scale, scaled, window, windowed):
    return call(q, k, v, g, sinks, scale, scaled, window, windowed, starts)
