"""MLX's remainder, on the CPU. It has the sign of the divisor, as in NumPy."""

import functools

from mlx_views import VIEWS, mx, result, viewed

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, arrays="numpy")
VARIANTS = f"varying a_view={VIEWS}, b_view={VIEWS}, scalar=array|python"
INTEGERS = "i8|i16|i32|i64|u8|u32"


def remainder(a, b, a_view, b_view, scalar):
    b = b.item() if scalar == "python" and b.ndim == 0 else viewed(b, b_view)
    return result(mx.remainder(viewed(a, a_view), b))


@kernel(f"Mod(a: f16|f32[...], b: f16|f32[...], onnx_opset=28) -> y {VARIANTS}")
def test_floats(a, b, a_view, b_view, scalar):
    return remainder(a, b, a_view, b_view, scalar)


@kernel(f"Mod(a: {INTEGERS}[...], b: {INTEGERS}[...]) -> y {VARIANTS}")
def test_integers(a, b, a_view, b_view, scalar):
    return remainder(a, b, a_view, b_view, scalar)
