"""MLX's cumsum, on the CPU."""

import functools

import numpy as np
from mlx_views import VIEWS, mx, result, viewed

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, arrays="numpy")


# MLX keeps the sum in the array's type.
@kernel(
    "CumSum(a: f16|f32|i32|i64[...], axis=*, exclusive=0|1, reverse=0|1) -> y "
    f"with narrow_accumulator varying view={VIEWS}"
)
def test_along_an_axis(a, axis, exclusive, reverse, view):
    a, axis = viewed(a, view), int(np.ravel(axis)[0])
    return result(mx.cumsum(a, axis, reverse=bool(reverse), inclusive=not exclusive))


def summed(a, m, n, along, exclusive, reverse):
    a = np.broadcast_to(a, (m, n))
    lines = {"flat": a.reshape(1, m * n), "rows": a, "columns": a.T}[along]
    sums = np.cumsum(lines[:, ::-1] if reverse else lines, 1)
    if exclusive:
        sums = np.concatenate([np.zeros_like(sums[:, :1]), sums[:, :-1]], 1)
    sums = sums[:, ::-1] if reverse else sums
    return sums.T if along == "columns" else sums.reshape(m, n)


@kernel(
    "Sums(a: f32[1 + p * (m - 1), 1 + q * (n - 1)], along='flat'|'rows'|'columns', exclusive=0|1, "
    "reverse=0|1) -> y: [m, n] where p <= 1, q <= 1, m < 2147483648, n < 2147483648, "
    f"m * n < 2147483648 varying view={VIEWS}",
    reference=summed,
)
def test_flattened_or_broadcast(a, m, n, along, exclusive, reverse, view):
    a, axis = (
        mx.broadcast_to(viewed(a, view), (m, n)),
        {"flat": None, "rows": 1, "columns": 0}[along],
    )
    return result(mx.cumsum(a, axis, reverse=bool(reverse), inclusive=not exclusive)).reshape(m, n)
