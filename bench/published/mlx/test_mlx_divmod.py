"""MLX's divmod, on the CPU. It is documented as (a // b, a % b)."""

import functools

import numpy as np
from mlx_views import VIEWS, mx, result, viewed

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, arrays="numpy")
VARIANTS = f"varying a_view={VIEWS}, b_view={VIEWS}"
INTEGERS = "i8|i16|i32|i64|u8|u32"
# Either operand may be broadcast along either axis. A dim of MLX is an int.
A, B = "[1 + p * (m - 1), 1 + q * (n - 1)]", "[1 + r * (m - 1), 1 + s * (n - 1)]"
SIZES = "where p <= 1, q <= 1, r <= 1, s <= 1, p + r > 0, q + s > 0, m < 2147483648, n < 2147483648"


def divided(a, b, a_view, b_view):
    return [result(y) for y in mx.divmod(viewed(a, a_view), viewed(b, b_view))]


def defined(a, b):
    """Avoids a divisor of 0, and the least integer over -1."""
    a, b, least = a.copy(), b.copy(), np.iinfo(a.dtype).min
    b[b == 0] = 1
    if least < 0:
        a[a == least] = least + 1
    return a, b


def whole_parts(a, b):
    a, b = defined(a, b)
    return a // b, a % b


@kernel(
    f"Whole(a: {INTEGERS}{A}, b: {INTEGERS}{B}) -> quotient: [m, n], rest: [m, n] {SIZES} {VARIANTS}",
    reference=whole_parts,
)
def test_integers(a, b, a_view, b_view):
    return divided(*defined(a, b), a_view, b_view)


@kernel(
    f"Floor(a: f16|f32{A}, b: f16|f32{B}) -> quotient: [m, n] {SIZES} {VARIANTS}",
    reference=lambda a, b: a // b,
)
def test_quotient_of_floats(a, b, a_view, b_view):
    return divided(a, b, a_view, b_view)[0]


@kernel(f"Mod(a: f16|f32|i32[...], b: f16|f32|i32[...], onnx_opset=28) -> y {VARIANTS}")
def test_remainder(a, b, a_view, b_view):
    return divided(a, b, a_view, b_view)[1]
