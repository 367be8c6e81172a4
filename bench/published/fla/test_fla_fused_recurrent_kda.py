"""The recurrent form of Kimi Delta Attention, on a batch and on packed sequences."""

import functools
from itertools import pairwise

import torch
import torch.nn.functional as F
from fla.ops.kda.fused_recurrent import fused_recurrent_kda

import shapefuzz

SCALE, LOWER_BOUND = 0.25, -5.0
# Each head of q and k serves r heads of v. The gate's bias has an element for each key channel.
INPUTS = (
    "q: bf16|f32[b, t, h, dk] in -2..2, k: bf16|f32[b, t, h, dk] in -1..1, "
    "v: bf16|f32[b, t, r * h, dv] in -2..2, g: f32[b, t, r * h, dk] in -5..=0, "
    "beta: bf16|f32[b, t, r * h] in 0..=1, a_log: f32[r * h] in -2..2, "
    "bias?: f32[r * h * dk] in -5..5"
)
OPTIONS = (
    "gate='given'|'softplus'|'bounded'|'bounded_without_a', betas='given'|'sigmoid'|'doubled', "
    "normed=0|1, scaled=0|1, final=1|0"
)
SIZES = "h > 0, r > 0, 0 < t <= 32, 0 < dk <= 32768, dv > 0 varying v_first=0|1"


def log_decays(g, a_log, bias, gate):
    if gate == "given":
        return g
    g = g if bias is None else g + bias.view(g.shape[2:])
    rate = 1 if gate == "bounded_without_a" else a_log.exp()[:, None]
    return -rate * F.softplus(g) if gate == "softplus" else LOWER_BOUND * torch.sigmoid(rate * g)


def kda(q, k, v, g, beta, a_log, bias, state, gate, betas, normed, scaled, final, starts=None):
    b, t, heads, dk = g.shape
    if normed:
        q, k = (x / torch.sqrt((x * x).sum(-1, keepdim=True) + 1e-6) for x in (q, k))
    q = q * (SCALE if scaled else dk**-0.5)
    q, k = (x.repeat_interleave(heads // x.shape[2], 2)[..., None] for x in (q, k))
    decays = log_decays(g, a_log, bias, gate).exp()[..., None]
    if betas != "given":
        beta = beta.sigmoid() * (2 if betas == "doubled" else 1)
    outputs, states = [], []
    for i, span in enumerate(pairwise([0, t] if starts is None else starts.tolist())):
        s = g.new_zeros(b, heads, dk, v.shape[3]) if state is None else state[i * b : i * b + b]
        for at in range(*span):
            s = s * decays[:, at]
            error = (v[:, at] - (s * k[:, at]).sum(2)) * beta[:, at, :, None]
            s = s + k[:, at] * error[:, :, None]
            outputs.append((s * q[:, at]).sum(2))
        states.append(s if final else torch.zeros_like(s))
    return torch.stack(outputs, 1), torch.cat(states)


def call(q, k, v, g, beta, a_log, bias, state, gate, betas, normed, scaled, final, v_first, starts):
    o, last = fused_recurrent_kda(
        q,
        k,
        v,
        g,
        beta,
        A_log=a_log if gate in ("softplus", "bounded") else None,
        dt_bias=bias,
        scale=SCALE if scaled else None,
        initial_state=state.mT if v_first and state is not None else state,
        output_final_state=bool(final),
        use_qk_l2norm_in_kernel=bool(normed),
        use_gate_in_kernel=gate != "given",
        use_beta_sigmoid_in_kernel=betas != "given",
        allow_neg_eigval=betas == "doubled",
        lower_bound=LOWER_BOUND if gate.startswith("bounded") else None,
        state_v_first=bool(v_first),
        cu_seqlens=starts,
    )
    if not final:
        n = len(q) if starts is None else len(starts) - 1
        return o, g.new_zeros(n, *g.shape[2:], v.shape[3])
    return o, last.mT if v_first else last


kernel = functools.partial(shapefuzz.kernel, device="cuda", reference=kda)


@kernel(
    f"Kda({INPUTS}, state?: f32[b, r * h, dk, dv] in -2..2, {OPTIONS}) "
    f"-> o: [b, t, r * h, dv], last: f32[b, r * h, dk, dv] where b > 0, {SIZES}"
)
def test_batch(q, k, v, g, beta, a_log, bias, state, gate, betas, normed, scaled, final, v_first):
    return call(
        q, k, v, g, beta, a_log, bias, state, gate, betas, normed, scaled, final, v_first, None
    )


@kernel(
    f"PackedKda({INPUTS}, state?: f32[n, r * h, dk, dv] in -2..2, "
    f"starts: i64[n + 1] offsets(t), {OPTIONS}) "
    f"-> o: [b, t, r * h, dv], last: f32[n, r * h, dk, dv] where b == 1, n > 0, {SIZES}"
)
def test_packed(
    q, k, v, g, beta, a_log, bias, state, gate, betas, normed, scaled, final, v_first, starts
):
    return call(
        q, k, v, g, beta, a_log, bias, state, gate, betas, normed, scaled, final, v_first, starts
    )
