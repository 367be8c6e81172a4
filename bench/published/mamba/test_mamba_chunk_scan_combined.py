"""The chunked scan of Mamba-2, against the same scan written as masked attention."""

import functools
import importlib

import torch
import torch.nn.functional as F
from part_of import skip_init

import shapefuzz

skip_init("mamba_ssm")
ssd = importlib.import_module("mamba_ssm.ops.triton.ssd_combined")
kernel = functools.partial(shapefuzz.kernel, device="cuda")

# Each of the g groups serves r heads. D has an element for each head, or a row if it is wide.
INPUTS = (
    "x: bf16|f32[b, t, r * g, p] in -2..2 strided, dt: bf16|f32[b, t, r * g] in -1..2 strided, "
    "A: f32[r * g] in -4..0, B: bf16|f32[b, t, g, n] in -2..2 strided, "
    "C: bf16|f32[b, t, g, n] in -2..2 strided, D?: f32[r * g, 1 + wide * (p - 1)] in -2..2, "
    "z?: bf16|f32[b, t, r * g, p] in -4..4 strided, bias?: f32[r * g] in -1..1"
)
OPTIONS = "softplus=0|1, limited=0|1"
# The reference holds a decay for each pair of tokens.
SIZES = "0 < t <= 1024, r > 0, g > 0, p > 0, n > 0, wide in 0|1 varying chunk=64|16|48|256"
LIMITS = (0.0, torch.inf), (0.125, 0.75)


def from_zero(ids):
    """Numbers the sequences of each row from 0, which is the one that has the initial state."""
    return None if ids is None else ids - ids[:, :1]


def owners(starts):
    return torch.repeat_interleave(starts.diff().long()).int()[None]


def scan(x, dt, A, B, C, D, z, bias, initial, ids, softplus, limited, ends):
    """Returns the output, and the state after each token of `ends`."""
    b, t, h, _ = x.shape
    dt = dt if bias is None else dt + bias
    dt = (F.softplus(dt) if softplus else dt).clamp(min=LIMITS[limited][0])
    dt = dt.clamp(max=LIMITS[1][1]) if limited else dt
    B, C = (m.repeat_interleave(h // m.shape[2], 2).transpose(1, 2) for m in (B, C))
    ids = torch.zeros(b, t, dtype=torch.int32) if ids is None else ids
    seen = (ids[:, :, None] == ids[:, None]).tril()[:, None]
    sums = (dt * A).cumsum(1).mT
    decays = (sums[..., None] - sums[:, :, None]).masked_fill(~seen, 0).exp().masked_fill(~seen, 0)
    steps = (x * dt[..., None]).transpose(1, 2)
    y = (C @ B.mT * decays) @ steps
    states = [(steps * decays[:, :, end, :, None]).mT @ B for end in ends]
    if initial is not None:
        left = sums.exp().masked_fill(ids[:, None] != 0, 0)[..., None]
        y = y + C @ initial.mT * left
        states = [s + initial * left[:, :, end, None] for s, end in zip(states, ends, strict=True)]
    y = y.transpose(1, 2) if D is None else y.transpose(1, 2) + x * D
    return y if z is None else y * F.silu(z), torch.cat(states)


def call(x, dt, A, B, C, D, z, bias, softplus, limited, chunk, wide, **options):
    D = D if D is None or wide else D[:, 0]
    options |= {"dt_softplus": bool(softplus), "dt_limit": LIMITS[limited]}
    return ssd.mamba_chunk_scan_combined(x, dt, A, B, C, chunk, D, z, bias, **options)


def scan_batch(x, dt, A, B, C, D, z, bias, initial, ids, softplus, limited, final):
    y, last = scan(x, dt, A, B, C, D, z, bias, initial, from_zero(ids), softplus, limited, [-1])
    return y, last if final else torch.zeros_like(last)


@kernel(
    f"Scan({INPUTS}, initial?: f32[b, r * g, p, n] in -2..2, ids?: i32[b, t] in 0..8 sorted, "
    f"{OPTIONS}, final=0|1) -> y, last: f32[b, r * g, p, n] where b > 0, {SIZES}",
    reference=scan_batch,
    backward=True,
)
def test_batch(x, dt, A, B, C, D, z, bias, initial, ids, softplus, limited, final, chunk, wide, n):
    options = {
        "initial_states": initial,
        "seq_idx": from_zero(ids),
        "return_final_states": bool(final),
    }
    result = call(x, dt, A, B, C, D, z, bias, softplus, limited, chunk, wide, **options)
    return result if final else (result, A.new_zeros(len(x), *x.shape[2:], n))


def scan_packed(x, dt, A, B, C, D, z, bias, starts, softplus, limited):
    ends = (starts[1:] - 1).tolist()
    return scan(x, dt, A, B, C, D, z, bias, None, owners(starts), softplus, limited, ends)


# There is no backward pass when each sequence's state is returned.
@kernel(
    f"ScanPacked({INPUTS}, starts: i32[s + 1] offsets(t) distinct dense, {OPTIONS}) "
    f"-> y, states: [s, r * g, p, n] where b == 1, 0 < s <= t, {SIZES}",
    reference=scan_packed,
)
def test_packed(x, dt, A, B, C, D, z, bias, starts, softplus, limited, chunk, wide):
    options = {"seq_idx": owners(starts), "cu_seqlens": starts, "return_varlen_states": True}
    return call(x, dt, A, B, C, D, z, bias, softplus, limited, chunk, wide, **options)
