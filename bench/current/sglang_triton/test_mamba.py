"""SGLang's kernels for Mamba and linear attention."""

import itertools

import torch
import torch.nn.functional as F
from sglang_modules import kernel, load

conv = load("mamba.causal_conv1d_triton")
gating = load("attention.linear.fused_gdn_gating")
norm = load("attention.fla.layernorm_gated")
ssm = load("mamba.triton_ops.mamba_ssm")


def convolve(x, weight, states, starts, slots, resumed, bias, w):
    y, states = torch.zeros_like(x), states.clone()
    for i, (start, end) in enumerate(itertools.pairwise(starts.tolist())):
        if (slot := int(slots[i])) >= 0:
            past = states[slot] if resumed[i] else torch.zeros_like(states[slot])
            line = torch.cat([past, x[start:end].T], 1)
            sums = (line.unfold(1, w, 1) * weight[:, None]).sum(-1).T
            y[start:end] = F.silu(sums if bias is None else sums + bias)
            states[slot] = line[:, 1 - w :]
    return y, states


# Both convolutions have branches for widths of 2 to 5.
@kernel(
    "Conv1d(x: f32[t, d] in -8..8 dense, weight: f32[d, w] in -8..8 dense, "
    "states: f32[n, d, w - 1] in -8..8 dense, starts: i32[b + 1] offsets(t) distinct dense, "
    "slots: i32[b] in 0..n distinct or -1 dense, resumed: bool[b] dense, bias?: f32[d] in -8..8 dense) "
    "-> y, new_states over states where 0 < b <= t, b <= n, n in 6, d in 8|260, 2 <= w <= 5",
    reference=convolve,
)
def test_causal_conv1d_fn(x, weight, states, starts, slots, resumed, bias):
    lengths = starts.diff()
    y = conv.causal_conv1d_fn(x.T, weight, bias, states, starts, lengths.tolist(), slots, resumed).T
    # The output of a padded sequence is not defined.
    y[(slots < 0).repeat_interleave(lengths)] = 0
    return y


def conv_step(x, weight, states, slots, b, s, w):
    starts = s * torch.arange(b + 1)
    y, states = convolve(x.flatten(0, 1), weight, states, starts, slots, [True] * b, None, w)
    return y.unflatten(0, (b, s)), states


@kernel(
    "Conv1dStep(x: f32[b, s, d] in -8..8 dense, weight: f32[d, w] in -8..8 dense, "
    "states: f32[6, d, w - 1] in -8..8 dense, slots: i32[b] in 0..6 distinct dense) "
    "-> y, new_states over states where 0 < b <= 6, d in 8|260, 2 <= w <= 5, s in 1|4",
    reference=conv_step,
)
def test_causal_conv1d_update(x, weight, states, slots):
    return conv.causal_conv1d_update(x.mT, states, weight, None, "silu", None, slots).mT


def state_steps(x, states, dt, a, B, C, slots, skip, bias, z, s):
    B, C = (m.repeat_interleave(2, 2)[:, :, :, None] for m in (B, C))
    dt = F.softplus(dt if bias is None else dt + bias)[..., None]
    state, rows, states = states[slots.long()], [], states.clone()
    for i in range(s):
        state = state * torch.exp(a * dt[:, i]) + dt[:, i] * x[:, i, ..., None] * B[:, i]
        rows.append((state * C[:, i]).sum(-1))
    states[slots.long()] = state
    y = torch.stack(rows, 1) + (0 if skip is None else x * skip)
    return y if z is None else y * F.silu(z), states


@kernel(
    "StateSteps(x: f32[b, s, 4, d] in -4..4 dense, states: f32[6, 4, d, k] in -4..4 dense, "
    "dt: f32[b, s, 4, d] in -4..4 dense, a: f32[4, d, k] in -4..0 dense, B: f32[b, s, 2, k] in -4..4 dense, "
    "C: f32[b, s, 2, k] in -4..4 dense, slots: i32[b] in 0..6 distinct dense, skip?: f32[4, d] in -4..4 dense, "
    "bias?: f32[4, d] in -4..4 dense, z?: f32[b, s, 4, d] in -4..4 dense) -> y, new_states over states "
    "where 0 < b <= 6, s in 1|3, d in 5|40, k in 12|32",
    reference=state_steps,
)
def test_selective_state_update(x, states, dt, a, B, C, slots, skip, bias, z):
    y = torch.empty_like(x)
    ssm.selective_state_update(states, x, dt, a, B, C, skip, z, bias, True, slots, out=y)
    return y


@kernel(
    "Gating(a: f32[t, h] in -30..30 row_strided, b: f32[t, h] in -30..30 row_strided, "
    "log: f32[h] in -4..4 dense, bias: f32[h] in -8..8 dense) -> g, beta where t > 0, h in 4|12|32",
    reference=lambda a, b, log, bias: (-log.exp() * F.softplus(a + bias), b.sigmoid()),
)
def test_fused_gdn_gating(a, b, log, bias):
    g, beta = gating.fused_gdn_gating(log, a, b, bias)
    return g[0], beta[0]


def gated_norm(x, weight, z, rms, gate_last, d):
    x = (x if gate_last else x * F.silu(z)).unflatten(1, (2, d))
    y = (F.rms_norm(x, (d,), eps=1e-6) if rms else F.layer_norm(x, (d,), eps=1e-6)).flatten(1)
    return y * weight * F.silu(z) if gate_last else y * weight


@kernel(
    "GatedNorm(x: f32[t, 2 * d] in -100..100, weight: f32[2 * d] in -4..4, z: f32[t, 2 * d] in -8..8, "
    "rms=0|1, gate_last=0|1) -> y where t > 0, d in 24|128",
    reference=gated_norm,
)
def test_rms_norm_gated(x, weight, z, rms, gate_last, d):
    options = {"group_size": d, "norm_before_gate": bool(gate_last), "is_rms_norm": bool(rms)}
    return norm.rms_norm_gated(x=x, weight=weight, bias=None, z=z, **options)
