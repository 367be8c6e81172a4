"""vLLM's convolutions and state-space kernels. Slot 0 of a cache is reserved for padding."""

import itertools

import torch
import torch.nn.functional as F
from vllm_modules import kernel, load

conv = load("model_executor.layers.mamba.ops.causal_conv1d")
ssm = load("model_executor.layers.mamba.ops.mamba_ssm")
ssd = load("model_executor.layers.mamba.ops.ssd_combined")
helpers = load("model_executor.layers.mamba.ops.triton_helpers")


def convolve(line, weight, bias):
    y = (line.unfold(-1, weight.shape[1], 1) * weight[:, None]).sum(-1)
    return F.silu(y if bias is None else y + bias[:, None])


def conv_prefill(x, weight, states, starts, slots, resumed, bias, w):
    y, states = torch.zeros_like(x), states.clone()
    for i, (start, end) in enumerate(itertools.pairwise(starts.tolist())):
        if (slot := int(slots[i])) > 0:
            past = states[slot] if resumed[i] else torch.zeros_like(states[slot])
            line = torch.cat([past, x[start:end].T], 1)
            y[start:end], states[slot] = convolve(line, weight, bias).T, line[:, 1 - w :]
    return y, states


@kernel(
    "Conv1d(x: f32[t, d] in -8..8 row_strided, weight: f32[d, w] in -8..8 dense, "
    "states: f32[n, d, w - 1] in -8..8 dense, starts: i32[b + 1] offsets(t) distinct dense, "
    "slots: i32[b] in 0..n distinct or -1 dense, resumed: bool[b] dense, bias?: f32[d] in -8..8 dense) "
    "-> y, new_states over states where 0 < b <= t, b <= n, d in 8|260, w in 2|4|7",
    reference=conv_prefill,
)
def test_causal_conv1d_fn(x, weight, states, starts, slots, resumed, bias):
    y = conv.causal_conv1d_fn(x.T, weight, bias, states, starts, slots, resumed).T
    # The output of a padded sequence is not defined.
    y[(slots <= 0).repeat_interleave(starts.diff())] = 0
    return y


def conv_step(x, weight, states, slots, accepted, w):
    y, states = x.clone(), states.clone()
    for i in range(len(x)):
        slot = i if slots is None else int(slots[i])
        first = 0 if accepted is None else int(accepted[i]) - 1
        line = torch.cat([states[slot, :, first : first + w - 1], x[i]], 1)
        y[i] = convolve(line, weight, None)
        kept = line[:, 1 - w :] if accepted is None else line[:, 1:]
        states[slot, :, : kept.shape[1]] = kept
    return y, states


@kernel(
    "Conv1dStep(x: f32[b, d, s] in -8..8 dense, weight: f32[d, w] in -8..8 dense, "
    "states: f32[n, d, w + s - 2] in -8..8 dense, slots?: i32[b] in 1..n distinct dense, "
    "accepted?: i32[b] in 1..=s dense) -> y over x, new_states over states "
    "where 0 < b < n, d in 8|260, w in 2|4|7, s in 1|3",
    reference=conv_step,
)
def test_causal_conv1d_update(x, weight, states, slots, accepted):
    conv.causal_conv1d_update(x, states, weight, None, "silu", slots, accepted)


def recur(state, x, dt, a, b, c):
    """One token's step. The state is [head, depth, width], and heads share rows of b and c."""
    b, c = (m.repeat_interleave(len(x) // len(m), 0)[:, None] for m in (b, c))
    state = state * torch.exp(a * dt[..., None]) + (dt * x)[..., None] * b
    return state, (state * c).sum(-1)


def state_steps(x, states, dt, a, B, C, skip, bias, slots, accepted, z, s):
    y, states = torch.zeros_like(x), states.clone()
    for i, row in enumerate(slots.tolist()):
        state = states[row[0 if accepted is None else int(accepted[i]) - 1]].clone()
        for at in range(i * s, i * s + s):
            state, out = recur(state, x[at], F.softplus(dt[at] + bias), a, B[at], C[at])
            y[at] = out + x[at] * skip
            states[row[0 if accepted is None else at % s]] = state
    return y if z is None else y * F.silu(z), states


@kernel(
    "StateSteps(x: f32[b * s, 2 * g, d] in -4..4, states: f32[n, 2 * g, d, k] in -4..4 dense, "
    "dt: f32[b * s, 2 * g, d] in -4..4 dense, a: f32[2 * g, d, k] in -4..0 dense, "
    "B: f32[b * s, g, k] in -4..4 dense, C: f32[b * s, g, k] in -4..4 dense, "
    "skip: f32[2 * g, d] in -4..4 dense, bias: f32[2 * g, d] in -4..4 dense, "
    "slots: i32[b, s] in 1..n distinct dense, accepted?: i32[b] in 1..=s dense, "
    "z?: f32[b * s, 2 * g, d] in -4..4 dense) -> y, new_states over states "
    "where b > 0, b * s < n <= 40, s in 1|3, g in 2, d in 5|40, k in 12|32",
    reference=state_steps,
)
def test_selective_state_update(x, states, dt, a, B, C, skip, bias, slots, accepted, z, b, s):
    y, starts = torch.empty_like(x), s * torch.arange(b + 1, dtype=torch.int32, device="cuda")
    options = {"out": y, "num_accepted_tokens": accepted, "cu_seqlens": starts}
    ssm.selective_state_update(states, x, dt, a, B, C, skip, bias, z, True, slots, **options)
    return y


def scan(x, dt, a, B, C, starts, initial):
    y, finals = torch.zeros_like(x), []
    for i, (start, end) in enumerate(itertools.pairwise(starts.tolist())):
        state = 0 if initial is None else initial[i]
        for at in range(start, end):
            state, y[at] = recur(state, x[at], dt[at, :, None], a[:, None, None], B[at], C[at])
        finals.append(state)
    return y, torch.stack(finals)


# By design, decays come from differences of running sums, which round more than the recurrence.
@kernel(
    "Scan(x: f32[t, 2, 8] in -1..1 dense, dt: f32[t, 2] in 0..1 dense, a: f32[2] in -2..0 dense, "
    "B: f32[t, 1, 16] in -1..1 dense, C: f32[t, 1, 16] in -1..1 dense, "
    "starts: i32[b + 1] offsets(t) distinct dense, initial?: f32[b, 2, 8, 16] in -1..1 dense) "
    "-> y, finals: f32[b, 2, 8, 16] where 0 < b <= t <= 70 with error(abs=1e-3)",
    reference=scan,
)
def test_mamba_chunk_scan_combined_varlen(x, dt, a, B, C, starts, initial, t):
    # vLLM remembers the first config that it is given, which would hide the others.
    helpers._autotuned_configs.clear()
    edges = sorted({*starts.tolist(), *range(0, t, 16)})
    chunks = torch.tensor(edges, dtype=torch.int32, device="cuda")
    last = torch.searchsorted(chunks, starts[1:], out_int32=True) - 1
    owners = torch.searchsorted(starts, chunks[:-1], right=True, out_int32=True) - 1
    y = torch.empty_like(x)
    return y, ssd.mamba_chunk_scan_combined_varlen(
        x, dt, a, B, C, 16, starts, chunks, last, owners, y, initial_states=initial
    )
