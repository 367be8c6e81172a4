"""One step of attention over packed keys, with forgetting gates and sinks."""

from itertools import pairwise

import torch
from fla.ops.attn.decoding import attn_decoding_one_step

import shapefuzz


def decode(q, k, v, g, sinks, starts, scale, scaled, gate_scaled, r, h, dk, dv):
    scale, outputs = scale if scaled else dk**-0.5, []
    for i, (start, end) in enumerate(pairwise(starts.tolist())):
        if start == end:
            outputs.append(v.new_zeros(r * h, dv))
            continue
        keys, values = (x[0, start:end].repeat_interleave(r, 1) for x in (k, v))
        scores = (q[0, i] * scale * keys).sum(-1)
        if g is not None:
            sums = g[0, start:end].cumsum(0) * (scale if gate_scaled else 1)
            scores = scores + (sums[-1] - sums)
        scores = scores if sinks is None else torch.cat([scores, sinks[None]])
        outputs.append((scores.softmax(0)[: end - start, :, None] * values).sum(0))
    return torch.stack(outputs)[None]


# The kernel takes no strides, and 32 keys must fit in Triton's largest block.
@shapefuzz.kernel(
    "Decode(q: f16|f32[1, n, r * h, dk] in -8..8 dense, k: f16|f32[1, t, h, dk] in -8..8 dense, "
    "v: f16|f32[1, t, h, dv] in -8..8 dense, g?: f32[1, t, r * h] in -5..=0, "
    "sinks?: f32[r * h] finite dense, starts: i32|i64[n + 1] offsets(t) dense, "
    "scale in 0.01..2, scaled=0|1, gate_scaled=0|1) -> o: [1, n, r * h, dv] "
    "where n > 0, t > 0, r > 0, h > 0, 0 < dk <= 32768, dv > 0",
    device="cuda",
    reference=decode,
)
def test_attn_decoding_one_step(q, k, v, g, sinks, starts, scale, scaled, gate_scaled):
    scale = scale if scaled else None
    o = attn_decoding_one_step(q, k, v, g, scale, starts, bool(gate_scaled), sink_bias=sinks)
    if sinks is None:
        # With no key and no sink, the softmax is not defined.
        o[:, starts.diff() == 0] = 0
    return o
