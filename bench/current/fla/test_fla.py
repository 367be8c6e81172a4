"""Kernels of flash-linear-attention, each against its recurrence or formula."""

import functools

import torch
import torch.nn.functional as F
from fla.modules.norm.l2norm import l2norm
from fla.modules.token_shift import token_shift
from fla.ops.delta_rule import fused_recurrent_delta_rule
from fla.ops.gla import fused_recurrent_gla
from fla.ops.hgrn import chunk_hgrn, fused_recurrent_hgrn
from fla.ops.simple_gla import chunk_simple_gla

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda", backward=True)
QKV = "q: f32[b, t, h, dk] finite, k: f32[b, t, h, dk] finite, v: f32[b, t, h, dv] finite"
OUTPUT = "-> o: f32[b, t, h, dv] where 0 < b <= 2, 0 < h <= 2, 0 < dk <= 40, 0 < dv <= 40"
HGRN = (
    "Hgrn(x: f32[b, t, d] finite, g: f32[b, t, d] in -5..=0) -> o where b > 0, d > 0, 0 < t <= 140"
)


def hgrn(x, g, t):
    state, states = 0, []
    for step in range(t):
        state = g[:, step].exp() * state + x[:, step]
        states.append(state)
    return torch.stack(states, 1)


@kernel(HGRN, reference=hgrn)
def test_recurrent_hgrn(x, g):
    return fused_recurrent_hgrn(x, g)[0]


@kernel(f"{HGRN} with large", reference=hgrn)
def test_chunk_hgrn(x, g):
    return chunk_hgrn(x, g)[0]


def gla(q, k, v, g, t, dk):
    decays = (g if g.ndim == 4 else g[..., None]).exp()[..., None]
    state, outputs = 0, []
    for step in range(t):
        state = state * decays[:, step] + k[:, step, :, :, None] * v[:, step, :, None]
        outputs.append((q[:, step, :, :, None] * dk**-0.5 * state).sum(2))
    return torch.stack(outputs, 1)


# These two get a gate's gradient as the running sum of q * dq - k * dk. Its terms cancel, so its
# error follows the size of the inputs, and not that of the gradient.
SMALL = QKV.replace("finite", "in -2..2")
GATED = "with error(abs=1e-3)"


@kernel(f"Gla({SMALL}, g: f32[b, t, h, dk] in -5..=0) {OUTPUT}, 0 < t <= 20 {GATED}", reference=gla)
def test_recurrent_gla(q, k, v, g):
    return fused_recurrent_gla(q, k, v, g)[0]


@kernel(
    f"SimpleGla({SMALL}, g: f32[b, t, h] in -5..=0) {OUTPUT}, 0 < t <= 70 {GATED}", reference=gla
)
def test_chunk_simple_gla(q, k, v, g):
    return chunk_simple_gla(q, k, v, g)[0]


def delta_rule(q, k, v, beta, t, dk):
    state, outputs = q.new_zeros(()), []
    for step in range(t):
        key = k[:, step, :, :, None]
        error = (v[:, step] - (state * key).sum(2)) * beta[:, step, :, None]
        state = state + key * error[:, :, None]
        outputs.append((q[:, step, :, :, None] * dk**-0.5 * state).sum(2))
    return torch.stack(outputs, 1)


@kernel(f"Delta({QKV}, beta: f32[b, t, h] in 0..=1) {OUTPUT}, 0 < t <= 10", reference=delta_rule)
def test_recurrent_delta_rule(q, k, v, beta):
    return fused_recurrent_delta_rule(q, k, v, beta)[0]


@kernel(
    "L2Norm(x: bf16|f32[t, d]) -> y where t > 0, 0 < d <= 16384",
    reference=lambda x: x * torch.rsqrt((x * x).sum(-1, keepdim=True) + 1e-6),
)
def test_l2norm(x):
    return l2norm(x)


@kernel(
    "TokenShift(x: f32[b, t, d]) -> y where b > 0, t > 0, 0 < d <= 16384 with large",
    reference=lambda x: F.pad(x, (0, 0, 1, -1)) - x,
)
def test_token_shift(x):
    return token_shift(x)
