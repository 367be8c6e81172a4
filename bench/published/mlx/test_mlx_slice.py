"""MLX's slice, whose start is an array, on the CPU."""

import functools

import numpy as np
from mlx_views import VIEWS, mx, result, viewed

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, arrays="numpy")
VARIANTS = (
    f"varying view={VIEWS}, start_view={VIEWS}, start_type=int32|int64|uint32|int16, "
    "listed=all|needed|backwards|negative"
)


def sliced(a, starts, ends, view, start_view, start_type, listed, **_):
    axes = list(range(a.ndim))
    if listed == "needed":
        # An axis that is not listed starts at 0.
        axes = [axis for axis in axes if starts[axis]] or [0]
    elif listed == "backwards":
        axes.reverse()
    elif listed == "negative":
        axes = [axis - a.ndim for axis in axes]
    start = np.array([starts[axis] for axis in axes])
    start = start.astype(start_type if start.max() <= np.iinfo(start_type).max else np.int64)
    start = start.reshape(()) if listed == "needed" and len(axes) == 1 else start
    sizes = [int(end - first) for first, end in zip(starts, ends)]
    return result(mx.slice(viewed(a, view), viewed(start, start_view), axes, sizes))


# A dim of MLX is an int.
@kernel(
    "Slice(a: f16|f32|i64[n], starts=[i], ends=[i + x]) -> y "
    f"where i + x <= n, n < 2147483648 {VARIANTS}"
)
def test_one_dim(**case):
    return sliced(**case)


@kernel(
    "Slice(a: f16|f32|i64[i + x + u, j + y + v, k + z + w], starts=[i, j, k], "
    "ends=[i + x, j + y, k + z]) -> part "
    f"where i + x + u < 2147483648, j + y + v < 2147483648, k + z + w < 2147483648 {VARIANTS}"
)
def test_three_dims(**case):
    return sliced(**case)
