"""The causal convolution of flash-linear-attention, on a batch and on packed sequences."""

import functools
from itertools import pairwise

import torch
import torch.nn.functional as F
from fla.modules.conv.causal_conv1d import causal_conv1d
from fla.ops.utils import prepare_chunk_indices

import shapefuzz

INPUTS = (
    "x: bf16|f32[b, t, d] finite strided, weight: bf16|f32[d, w] finite, "
    "bias?: bf16|f32[d] finite, residual?: bf16|f32[b, t, d] finite"
)
OPTIONS = "activation='none'|'silu'|'swish', final=0|1"
# The kernels unroll their loops over the width, so a wide filter takes very long to compile.
SIZES = "t > 0, d > 0, 0 < w <= 8"


def without_oldest_gradient(state):
    """No later call reads the oldest column of a state, so no gradient comes back to it."""
    return torch.cat([state[..., :1].detach(), state[..., 1:]], -1)


def convolve(x, weight, bias, residual, state, activation, final, b, t, d, w, starts=None):
    ys, states = [], []
    for i, (start, end) in enumerate(pairwise([0, t] if starts is None else starts.tolist())):
        past = x.new_zeros(b, d, w) if state is None else state[i * b : i * b + b]
        line = torch.cat([past, x[:, start:end].mT], 2)
        ys.append((line.unfold(2, w, 1)[:, :, 1:] * weight[:, None]).sum(-1).mT)
        states.append(line[..., -w:])
    y, last = torch.cat(ys, 1), torch.cat(states)
    y = y if bias is None else y + bias
    y = y if activation == "none" else F.silu(y)
    y = y if residual is None else y + residual
    return y, without_oldest_gradient(last) if final else torch.zeros_like(last)


def call(x, weight, bias, residual, state, activation, final, n, **options):
    activation = None if activation == "none" else activation
    y, last = causal_conv1d(x, weight, bias, residual, state, bool(final), activation, **options)
    return y, without_oldest_gradient(last) if final else x.new_zeros(n, *weight.shape)


# These releases rely on block pointers being padded with 0.
kernel = functools.partial(
    shapefuzz.kernel, device="cuda", reference=convolve, backward=True, masked_zeros=True
)


@kernel(
    f"Convolve({INPUTS}, state?: bf16|f32[b, d, w] finite, {OPTIONS}) "
    f"-> y, last: [b, d, w] where b > 0, {SIZES}"
)
def test_batch(x, weight, bias, residual, state, activation, final, b):
    return call(x, weight, bias, residual, state, activation, final, b)


@kernel(
    f"ConvolvePacked({INPUTS}, state?: bf16|f32[n, d, w] finite, "
    f"starts: i32|i64[n + 1] offsets(t), {OPTIONS}) "
    f"-> y, last: [n, d, w] where b == 1, n > 0, {SIZES} varying hint=none|cpu|chunks"
)
def test_packed(x, weight, bias, residual, state, starts, activation, final, hint, n):
    options = {
        "cu_seqlens": starts,
        "cu_seqlens_cpu": starts.cpu() if hint == "cpu" else None,
        "chunk_indices": prepare_chunk_indices(starts, 64) if hint == "chunks" else None,
    }
    return call(x, weight, bias, residual, state, activation, final, n, **options)
