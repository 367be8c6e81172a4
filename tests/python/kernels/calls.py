"""Kernels on the CPU that use each part of the calling convention, and each way to fail."""

import ctypes
import sys
import time

import numpy as np
import torch

import shapefuzz


@shapefuzz.kernel("ReduceSum(x: f32[rows, cols], axes=[1], keepdims=0|1) -> y")
def right_with_attributes(x, axes, keepdims, rows, unrelated=3):
    assert (axes, rows, unrelated) == ([1], len(x), 3)
    return x.sum(axes, bool(keepdims))


@shapefuzz.kernel("Gemm(a: f32[m, k], b: f32[k, n], c?: f32[n], alpha=1|0.5) -> y", arrays="numpy")
def right_with_an_optional_input(a, b, c, alpha):
    assert isinstance(a, np.ndarray) and isinstance(alpha, float)
    return alpha * (a @ b) + (0 if c is None else c)


@shapefuzz.kernel("Add(x: f32[n], total: f32[n]) -> y over total")
def right_in_place(x, total):
    total += x


@shapefuzz.kernel("TopK(x: f32[n] no_nan, k=[1]) -> values, indices where n > 0")
def right_with_two_outputs(x):
    return x.max(0, keepdim=True)


@shapefuzz.kernel("Largest(x: f32[m, n]) -> y: f32[m]", reference=lambda x: x.amax(1))
def right_refusing_what_its_reference_does(x):
    return x.max(1).values


@shapefuzz.kernel("Neg(x: bf16[rows, cols]) -> y")
def right_refusing_views(x):
    assert x.is_contiguous()
    return -x


@shapefuzz.kernel("Neg(x: f32[rows, cols] strided) -> y")
def refuses_a_promised_view(x):
    assert x.is_contiguous(), "contiguous only"
    return -x


@shapefuzz.kernel("Neg(x: f32[rows, cols]) -> y")
def misreads_a_view(x, rows, cols):
    return -x.as_strided((rows, cols), (cols, 1))


@shapefuzz.kernel("Neg(x: f16[n]) -> y")
def widens_the_type(x):
    return -x.float()


@shapefuzz.kernel("Neg(x: f32[n]) -> y")
def changes_its_input(x):
    return x.neg_()


@shapefuzz.kernel("Neg(x: f32[n]) -> y")
def crashes(x, n):
    if n > 2:
        ctypes.string_at(8, 1)
    return -x


@shapefuzz.kernel("Neg(x: f32[n]) -> y")
def exits(x, n):
    if n > 2:
        sys.exit(0)
    return -x


@shapefuzz.kernel("Neg(x: f32[n]) -> y")
def never_returns(x, n):
    while n == 1:
        time.sleep(1)
    return -x


@shapefuzz.kernel("Mul(a: f32[n], b: f32[n]) -> y", backward=True)
def loses_a_gradient(a, b):
    return a * b.detach()


@shapefuzz.kernel("Neg(x: f32[n]) -> y", backward=True)
def misreads_a_gradients_view(x):
    y = -x
    y.register_hook(lambda dy: dy.as_strided(dy.shape, [1]))
    return y


@shapefuzz.kernel("Mul(a: f32[n], b: f32[n]) -> y backward(dy) -> da", backward=True)
def right_with_one_gradient(a, b):
    return a * b.detach()


@shapefuzz.kernel("Neg(x: f32[n]) -> y", device="cuda")
def right_with_its_own_backward_call(x):
    leaf = x.clone().requires_grad_()
    (-leaf).backward(x, inputs=leaf)
    return leaf.grad


@shapefuzz.kernel(
    "Place(x: f32[r, c] in 0..1) -> y: i64[1, 1] where r > 0, c > 0",
    arrays="numpy",
    reference=lambda x: np.argmax(x, keepdims=True),
)
def right_with_the_place_of_a_maximum(x):
    return np.argmax(x, keepdims=True)


@shapefuzz.kernel("Total(x: f32[n]) -> y: []", backward=True, reference=lambda x: x.sum())
def right_with_a_scalar_output(x):
    return x.sum()


@shapefuzz.kernel("Tanh(x: f32[n]) -> y backward(dy) -> dx")
def right_as_a_backward_pass(y, dy):
    return dy * (1 - y * y)


@shapefuzz.kernel(
    "Round(x: f32[n] in -9..9) -> y",
    reference=lambda x: x + (x.round() - x).detach(),
    backward=True,
)
def right_straight_through(x):
    return x + (torch.round(x) - x).detach()
