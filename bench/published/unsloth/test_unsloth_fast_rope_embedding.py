"""Unsloth's rotary embedding, with its backward pass."""

import functools

import torch
from unsloth_kernels import load

import shapefuzz

rope_embedding = load("rope_embedding")

kernel = functools.partial(shapefuzz.kernel, device="cuda", backward=True)
ANGLES = (
    "cos: bf16|f32[n, d] in -1..=1 dense, sin: bf16|f32[n, d] in -1..=1 dense, "
    "positions?: i32|i64[b, t] in 0..n"
)
# The tables cover a model's whole context, which has more than one position.
REST = (
    "backward(dq2, dk2) -> dq, dk where b > 0, h > 0, g > 0, 0 < t <= n, n > 1, 0 < d <= 32768 "
    "varying tables=same|f32"
)


def rope(q, k, cos, sin, positions, t):
    cos, sin = (x[:t] if positions is None else x[positions][:, None] for x in (cos, sin))

    def rotated(x):
        first, second = x.chunk(2, -1)
        return torch.cat([first * cos - second * sin, second * cos + first * sin], -1)

    return rotated(q), rotated(k)


def copied(x):
    """It may rotate in place, so it gets a copy with the same strides."""
    return x.clone() if x.is_contiguous() else x.new_empty_strided(x.shape, x.stride()).copy_(x)


def run(q, k, cos, sin, positions, tables):
    # Gemma keeps its tables in f32.
    cos, sin = ((x.float() if tables == "f32" else x).repeat(1, 2) for x in (cos, sin))
    return rope_embedding.fast_rope_embedding(q, k, cos, sin, positions)


def swapped(*tensors):
    return [x.transpose(1, 2) for x in tensors]


@kernel(
    f"Rope(q: bf16|f32[b, h * g, t, 2 * d], k: bf16|f32[b, h, t, 2 * d], {ANGLES}) "
    f"-> q2, k2: [b, h, t, 2 * d] {REST}",
    reference=rope,
)
def test_heads_first(q, k, cos, sin, positions, tables):
    return run(copied(q), copied(k), cos, sin, positions, tables)


# The models pass transposed views of their projections.
@kernel(
    f"Projected(q: bf16|f32[b, t, h * g, 2 * d], k: bf16|f32[b, t, h, 2 * d], {ANGLES}) "
    f"-> q2, k2: [b, t, h, 2 * d] {REST}",
    reference=lambda q, k, cos, sin, positions, t: swapped(
        *rope(*swapped(q, k), cos, sin, positions, t)
    ),
)
def test_tokens_first(q, k, cos, sin, positions, tables):
    return swapped(*run(*swapped(copied(q), copied(k)), cos, sin, positions, tables))
