"""The kernels of fla.ops.utils."""

import functools
from itertools import pairwise

import torch
import torch.nn.functional as F
from fla.ops import utils

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda")
SUM = (
    "(x: f32[1, t, h, d], starts: i64[n + 1] offsets(t), reverse=0|1, scale=1.0|1.5) -> y "
    "where 0 < n <= 5, 0 < t <= 300, h in 1|3, d in 1|35"
)


def cumsum(x, starts, reverse, scale, size=2**31):
    spans = [x[:, start:end] for start, end in pairwise(starts.tolist()) if end > start]
    chunks = [chunk for span in spans for chunk in span.split(size, 1)]
    return scale * torch.cat(
        [c.flip(1).cumsum(1).flip(1) if reverse else c.cumsum(1) for c in chunks], 1
    )


# An input of three dims has kernels of its own.
@kernel(
    f"LocalSum{SUM}",
    reference=lambda x, starts, reverse, scale: cumsum(x, starts, reverse, scale, 16),
)
def test_chunk_local_cumsum(x, starts, reverse, scale):
    return utils.chunk_local_cumsum(x.squeeze(-1), 16, bool(reverse), scale, starts).view(x.shape)


@kernel(
    f"GlobalSum{SUM}",
    reference=lambda x, starts, reverse, scale: cumsum(x, starts, reverse, scale),
)
def test_chunk_global_cumsum(x, starts, reverse, scale):
    return utils.chunk_global_cumsum(x.squeeze(-1), bool(reverse), starts, scale).view(x.shape)


@kernel(
    "MeanPool(x: f32[b, t, h, d]) -> y: f32[b, (t + 15) / 16, h, d] "
    "where b > 0, t > 0, h in 1|3, d in 1|35",
    reference=lambda x: torch.stack([chunk.mean(1) for chunk in x.split(16, 1)], 1),
    backward=True,
)
def test_mean_pooling(x):
    return utils.mean_pooling(x, 16)


def unpack(x, starts, side, t):
    rows = []
    for start, end in pairwise(starts.tolist()):
        gap = t - (end - start)
        rows.append(F.pad(x[start:end], (0, 0, gap, 0) if side == "left" else (0, 0, 0, gap)))
    return torch.stack(rows)


# Its backward pass is pack_sequence.
@kernel(
    "Unpack(x: f32[t, d], starts: i32[n + 1] offsets(t), side='left'|'right') -> y: f32[n, t, d] "
    "where 0 < n <= 5, t > 0, d in 1|35",
    reference=unpack,
    backward=True,
)
def test_unpack_sequence(x, starts, side, n, t, d):
    return utils.unpack_sequence(x, starts, side, torch.Size([n, t, d]))


ACTIVATIONS = {
    "none": lambda x: x,
    "relu": F.relu,
    "leaky_relu": F.leaky_relu,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
}


@kernel(
    "Product(a: f32[batch, m, k] finite, b: f32[k, n] finite, "
    "activation='none'|'relu'|'leaky_relu'|'sigmoid'|'tanh') -> c: f32[batch, m, n] "
    "where 0 < batch <= 2, 1 < m <= 140, k in 3|70, n in 5|70",
    reference=lambda a, b, activation: ACTIVATIONS[activation](a @ b),
)
def test_matmul(a, b, activation):
    return utils.matmul(a, b, activation)


@kernel(
    "AddProduct(x: f32[m, n], a: f32[m, k], b: f32[k, n], alpha=1.0|0.5) -> c "
    "where 1 < m <= 140, k in 3|70, n in 5|70",
    reference=lambda x, a, b, alpha: x + alpha * (a @ b),
)
def test_addmm(x, a, b, alpha):
    return utils.addmm(x, a, b, None if alpha == 1 else alpha)


def sinkhorn(x, steps):
    for _ in range(steps):
        x = x.log_softmax(-2).log_softmax(-1)
    return x.exp()


@kernel(
    "Sinkhorn(x: f32[t, n, n] finite, steps=1|3) -> y where t <= 20, 0 < n <= 8",
    reference=sinkhorn,
    backward=True,
)
def test_sinkhorn(x, steps):
    return utils.sinkhorn(x, steps)
