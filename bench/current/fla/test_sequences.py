"""Operators of flash-linear-attention on packed sequences, with their first and last states."""

import functools
from itertools import pairwise

import torch
import torch.nn.functional as F
from fla.ops.attn.decoding import attn_decoding_one_step
from fla.ops.attn.parallel import parallel_attn
from fla.ops.gated_delta_rule import chunk_gated_delta_rule, fused_recurrent_gated_delta_rule
from fla.ops.gla import chunk_gla
from fla.ops.kda import fused_recurrent_kda
from fla.ops.rwkv4.fused_recurrent import fused_recurrent_rwkv4
from fla.ops.rwkv6 import fused_recurrent_rwkv6
from fla.ops.rwkv7.fused_recurrent import fused_mul_recurrent_rwkv7

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda")
# Each head of q and k serves r heads of v.
QKV = "q: f32[1, t, h, dk] in -2..2, k: f32[1, t, h, dk] in -2..2, v: f32[1, t, r * h, dv] in -2..2"
STATE = "state?: f32[n, r * h, dk, dv] in -2..2, starts: i64[n + 1] offsets(t)"
OUTPUTS = "-> o: f32[1, t, r * h, dv], last: f32[n, r * h, dk, dv] where 0 < n <= 3, h == 2, t > 0"
SIZES = "dk in 3|20, dv in 5|18"
DECAYS = "g: f32[1, t, r * h, dk] in -5..=0"
BETA = "beta: f32[1, t, r * h] in 0..=1"
# A chunk gets each decay from the difference of two running sums, and a gate's gradient is a
# running sum whose terms cancel. Those errors follow the size of the inputs.
CANCELS = "with error(rel=1e-4, abs=1e-3)"


def scan(step, k, v, state, starts, reverse=False):
    """Runs `step(state, token) -> state, output` along each sequence."""
    outputs, states = {}, []
    for i, span in enumerate(pairwise(starts.tolist())):
        s = v.new_zeros(v.shape[2], k.shape[3], v.shape[3]) if state is None else state[i]
        for token in range(*span)[:: -1 if reverse else 1]:
            s, outputs[token] = step(s, token)
        states.append(s)
    return torch.stack([outputs[token] for token in sorted(outputs)])[None], torch.stack(states)


def delta_rule(q, k, v, g, beta, state, starts, r, dk):
    q, k = (x * torch.rsqrt((x * x).sum(-1, keepdim=True) + 1e-6) for x in (q, k))
    q, k = (x.repeat_interleave(r, 2)[..., None] for x in (q * dk**-0.5, k))
    decays = (g if g.ndim == 4 else g[..., None]).exp()[..., None]

    def step(s, i):
        s = s * decays[0, i]
        s = s + k[0, i] * ((v[0, i] - (s * k[0, i]).sum(1)) * beta[0, i, :, None])[:, None]
        return s, (s * q[0, i]).sum(1)

    return scan(step, k, v, state, starts)


def call_delta_rule(function, q, k, v, g, beta, state, starts, v_first):
    o, last = function(
        q,
        k,
        v,
        g=g,
        beta=beta,
        initial_state=state.mT if v_first and state is not None else state,
        output_final_state=True,
        use_qk_l2norm_in_kernel=True,
        state_v_first=bool(v_first),
        cu_seqlens=starts,
    )
    return o, last.mT if v_first else last


GATED_DELTA = f"GatedDelta({QKV}, g: f32[1, t, r * h] in -5..=0, {BETA}, {STATE}) {OUTPUTS}"


@kernel(f"{GATED_DELTA}, t <= 12, r in 1|2, {SIZES} varying v_first=0|1", reference=delta_rule)
def test_recurrent_gated_delta_rule(q, k, v, g, beta, state, starts, v_first):
    return call_delta_rule(
        fused_recurrent_gated_delta_rule, q, k, v, g, beta, state, starts, v_first
    )


@kernel(
    f"{GATED_DELTA}, t <= 140, r == 2, dk == 3, dv == 5 typical t in 70 {CANCELS} varying v_first=0|1",
    reference=delta_rule,
    backward=True,
)
def test_chunk_gated_delta_rule(q, k, v, g, beta, state, starts, v_first):
    return call_delta_rule(chunk_gated_delta_rule, q, k, v, g, beta, state, starts, v_first)


@kernel(
    f"Kda({QKV}, {DECAYS}, {BETA}, {STATE}) {OUTPUTS}, t <= 12, r in 1|2, {SIZES} "
    "varying v_first=0|1",
    reference=delta_rule,
)
def test_recurrent_kda(q, k, v, g, beta, state, starts, v_first):
    return call_delta_rule(fused_recurrent_kda, q, k, v, g, beta, state, starts, v_first)


def gla(q, k, v, g, state, starts, dk):
    def step(s, i):
        s = s * g[0, i, :, :, None].exp() + k[0, i, :, :, None] * v[0, i, :, None]
        return s, (s * q[0, i, :, :, None]).sum(1) * dk**-0.5

    return scan(step, k, v, state, starts)


@kernel(
    f"Gla({QKV}, {DECAYS}, {STATE}) {OUTPUTS}, t <= 80, r == 1, dk == 3, dv == 5 typical t in 70 {CANCELS}",
    reference=gla,
    backward=True,
)
def test_chunk_gla(q, k, v, g, state, starts):
    return chunk_gla(q, k, v, g, None, state, output_final_state=True, cu_seqlens=starts)


def rwkv6(q, k, v, g, u, state, starts, reverse, dk):
    def step(s, i):
        update = k[0, i, :, :, None] * v[0, i, :, None]
        o = ((s + u[..., None] * update) * q[0, i, :, :, None]).sum(1) * dk**-0.5
        return s * g[0, i, :, :, None].exp() + update, o

    return scan(step, k, v, state, starts, reverse)


@kernel(
    f"Rwkv6({QKV}, {DECAYS}, u: f32[h, dk] in -2..2, {STATE}, reverse=0|1) {OUTPUTS}, "
    f"t <= 12, r == 1, dk in 3|35, dv == 5 {CANCELS}",
    reference=rwkv6,
    backward=True,
)
def test_recurrent_rwkv6(q, k, v, g, u, state, starts, reverse):
    return fused_recurrent_rwkv6(q, k, v, g, u, None, state, True, bool(reverse), starts)


def rwkv7(q, k, v, g, kk, a, state, starts, reverse):
    q, k, g, kk, a = (x[..., None] for x in (q, k, g, kk, a))

    def step(s, i):
        removed = kk[0, i] * a[0, i] * (kk[0, i] * s).sum(1, keepdim=True)
        s = s * g[0, i].exp() - removed + k[0, i] * v[0, i, :, None]
        return s, (s * q[0, i]).sum(1)

    return scan(step, k, v, state, starts, reverse)


@kernel(
    f"Rwkv7({QKV}, {DECAYS}, kk: f32[1, t, h, dk] in -1..=1, a: f32[1, t, h, dk] in 0..=1, "
    f"{STATE}, reverse=0|1) {OUTPUTS}, t <= 8, r == 1, {SIZES}",
    reference=rwkv7,
)
def test_recurrent_rwkv7(q, k, v, g, kk, a, state, starts, reverse):
    return fused_mul_recurrent_rwkv7(q, g, k, v, kk, a, 1.0, state, True, bool(reverse), starts)


def rwkv4(k, v, w, u, t):
    ys = []
    for i in range(t):
        scores = [k[:, j] - (i - 1 - j) * w.exp() for j in range(i)] + [k[:, i] + u]
        ys.append((torch.stack(scores, 1).softmax(1) * v[:, : i + 1]).sum(1))
    return torch.stack(ys, 1)


@kernel(
    "Rwkv4(k: f32[b, t, d] in -2..2, v: f32[b, t, d] in -2..2, w: f32[d] in -2..2, "
    "u: f32[d] in -2..2) -> y where 0 < b <= 3, 0 < t <= 8, d in 3|130",
    reference=rwkv4,
    backward=True,
)
def test_recurrent_rwkv4(k, v, w, u, b, d):
    state = k.new_zeros(b, 3, 1, d)
    state[:, 2] = -1e30
    return fused_recurrent_rwkv4(w, u, k, v, state)[0]


def attend(q, k, v, g, sinks, start, end, window, r):
    """The output for one query, whose own key is at `end - 1`."""
    start = max(start, end - window) if window else start
    k, v = (x[0, start:end].repeat_interleave(r, 1) for x in (k, v))
    if start == end:
        return v.new_zeros(v.shape[1:])
    scores = (q * k).sum(-1) * q.shape[-1] ** -0.5
    if g is not None:
        scores = scores + F.pad(g[0, start + 1 : end], (0, 0, 0, 1)).flip(0).cumsum(0).flip(0)
    scores = scores if sinks is None else torch.cat([scores, sinks[None]])
    return (scores.softmax(0)[: end - start, :, None] * v).sum(0)


KEYS = (
    "k: f32[1, t, h, dk] in -2..2, v: f32[1, t, h, dv] in -2..2, g?: f32[1, t, r * h] in -5..=0, "
    "sinks?: f32[r * h] finite, starts: i64[n + 1] offsets(t), window=0|5"
)
HEADS = (
    f"where 0 < n <= 3, h == 2, r == 2, dk == 3, dv == 5, 0 < t <= 140 typical t in 135 {CANCELS}"
)


def decode(q, k, v, g, sinks, starts, window, r):
    spans = enumerate(pairwise(starts.tolist()))
    return torch.stack([attend(q[0, i], k, v, g, sinks, *s, window, r) for i, s in spans])[None]


@kernel(
    f"Decode(q: f32[1, n, r * h, dk] in -2..2, {KEYS}) -> o: f32[1, n, r * h, dv] {HEADS}",
    reference=decode,
)
def test_attn_decoding(q, k, v, g, sinks, starts, window):
    options = {"cu_seqlens": starts, "window_size": window or None, "sink_bias": sinks}
    return attn_decoding_one_step(q, k, v, g, **options)


def attention(q, k, v, g, sinks, starts, window, r):
    tokens = [(start, i) for start, end in pairwise(starts.tolist()) for i in range(start, end)]
    return torch.stack([attend(q[0, i], k, v, g, sinks, s, i + 1, window, r) for s, i in tokens])[
        None
    ]


@kernel(
    f"Attend(q: f32[1, t, r * h, dk] in -2..2, {KEYS}) -> o: f32[1, t, r * h, dv] {HEADS}",
    reference=attention,
    backward=True,
)
def test_parallel_attn(q, k, v, g, sinks, starts, window):
    options = {"cu_seqlens": starts, "window_size": window or None, "sink_bias": sinks}
    return parallel_attn(q, k, v, g, **options)
