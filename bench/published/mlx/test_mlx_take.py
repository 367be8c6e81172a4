"""MLX's take, on the CPU."""

import functools

import numpy as np
from mlx_views import VIEWS, mx, result, viewed

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, arrays="numpy")
VARIANTS = f"varying view={VIEWS}, index_view={VIEWS}"


@kernel(
    f"Gather(a: f16|f32|i64[...], indices: i32|i64[...], axis=*) -> y {VARIANTS}, scalar=array|int"
)
def test_along_an_axis(a, indices, axis, view, index_view, scalar):
    indices = int(indices) if scalar == "int" and indices.ndim == 0 else viewed(indices, index_view)
    return result(mx.take(viewed(a, view), indices, axis))


@kernel(
    "Flat(a: f16|f32[m, n], indices: i32|i64[j, k] in -m * n..m * n) -> y: [j, k] "
    f"where 0 < m * n < 2147483648, j < 2147483648, k < 2147483648 {VARIANTS}",
    reference=lambda a, indices: a.reshape(-1)[indices],
)
def test_flattened(a, indices, view, index_view):
    return result(mx.take(viewed(a, view), viewed(indices, index_view)))


@kernel(
    "Repeated(a: f16|f32[b, 1 + own * (n - 1), 1 + each * (m - 1)], indices: u8|u32[k] in 0..n) "
    "-> y: [b, k, m] where 0 < n <= 256, m > 0, own <= 1, each <= 1, b * n * m < 2147483648, "
    f"b > 0, k < 2147483648 {VARIANTS}",
    reference=lambda a, indices, b, n, m: np.broadcast_to(a, (b, n, m))[:, indices],
)
def test_broadcast_and_unsigned(a, indices, b, n, m, view, index_view):
    a = mx.broadcast_to(viewed(a, view), (b, n, m))
    return result(mx.take(a, viewed(indices, index_view), 1))
