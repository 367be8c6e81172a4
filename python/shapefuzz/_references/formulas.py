"""Operations that PyTorch and NumPy both have, in terms of the engine's rules and operators."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from shapefuzz._references.numbers import (
    Numbers,
    add,
    apply,
    common_dtype,
    compute,
    divide,
    is_float,
    multiply,
    of,
    subtract,
    test,
)


def power(x: Any, exponent: Any) -> Numbers:
    """A small whole exponent is multiplied out, which gives a tighter bound."""
    if isinstance(exponent, int | float):
        if exponent in (2, 3, 4):
            return of(functools.reduce(multiply, [x] * int(exponent)))
        if exponent in (0.5, -0.5):
            return compute("sqrt" if exponent > 0 else "rsqrt", x)
    return compute("power", x, exponent)


def clip(x: Any, low: Any = None, high: Any = None) -> Numbers:
    x = x if low is None else compute("maximum", x, low)
    return of(x) if high is None else compute("minimum", x, high)


def where(condition: Any, a: Any, b: Any) -> Numbers:
    a, b = of(a), of(b)
    return Numbers(np.where(condition, a.labels, b.labels), common_dtype([a, b]))


def _log_add_exp(a: Any, b: Any) -> Numbers:
    a, b = of(a), of(b)
    both = a.moved(np.stack(np.broadcast_arrays(a.labels, b.labels)))
    return reduce("ReduceLogSumExp", both, 0)


def _floor_divide(a: Any, b: Any) -> Numbers:
    return compute("floor", divide(a, b)).copy_as(common_dtype([of(a), of(b)]))


# These are by their names in NumPy.
ELEMENTWISE: dict[str, Callable[..., Any]] = {
    name: functools.partial(compute, name)
    for name in (
        *("add", "subtract", "multiply", "divide", "negative", "absolute", "maximum", "minimum"),
        *("floor", "ceil", "rint", "trunc", "sqrt", "exp", "expm1", "log", "log1p"),
        *("sin", "cos", "tanh", "erf"),
    )
} | {
    "power": power,
    "sign": lambda x: apply("Sign", _as_float(x))[0],
    "square": lambda x: multiply(x, x),
    "reciprocal": lambda x: divide(1, x),
    "exp2": lambda x: compute("exp", multiply(x, math.log(2))),
    "log2": lambda x: divide(compute("log", x), math.log(2)),
    "log10": lambda x: divide(compute("log", x), math.log(10)),
    "tan": lambda x: divide(compute("sin", x), compute("cos", x)),
    "logaddexp": _log_add_exp,
    "floor_divide": _floor_divide,
    "remainder": lambda a, b: subtract(a, multiply(_floor_divide(a, b), b)),
    "less": lambda a, b: test("less", a, b),
    "greater": lambda a, b: test("less", b, a),
    "less_equal": lambda a, b: test("less_equal", a, b),
    "greater_equal": lambda a, b: test("less_equal", b, a),
    "equal": lambda a, b: test("equal", a, b),
    "not_equal": lambda a, b: np.asarray(~test("equal", a, b)),
    "isnan": lambda x: test("isnan", x),
    "isinf": lambda x: test("isinf", x),
    "isfinite": lambda x: np.asarray(~(test("isnan", x) | test("isinf", x))),
}


def _as_float(x: Any) -> Numbers:
    """Integers that have bounds are summed as floats, whose rules have room for those."""
    numbers = of(x)
    return numbers if is_float(numbers.dtype) else numbers.copy_as("float32")


def _axes(x: Numbers, axis: Any) -> list[int]:
    return list(range(len(x.shape))) if axis is None else np.atleast_1d(axis).tolist()


def reduce(op: str, x: Any, axis: Any = None, keepdims: bool = False) -> Numbers:
    x = _as_float(x)
    if not x.shape:
        return reduce(op, x.moved(x.labels[None]), 0)
    # ONNX gives an infinity here, but PyTorch and NumPy have no answer.
    if op in ("ReduceMax", "ReduceMin") and any(x.shape[one] == 0 for one in _axes(x, axis)):
        raise ValueError("an empty axis has no maximum or minimum")
    return apply(op, x, axes=_axes(x, axis), keepdims=int(keepdims))[0]


def variance(x: Any, axis: Any = None, correction: float = 0, keepdims: bool = False) -> Numbers:
    count = math.prod(x.shape[one] for one in _axes(x, axis))
    deviations = subtract(x, reduce("ReduceMean", x, axis, True))
    return divide(reduce("ReduceSumSquare", deviations, axis, keepdims), max(count - correction, 0))


def position(op: str, x: Numbers, axis: int | None = None, keepdims: bool = False) -> Numbers:
    """Does ArgMax or ArgMin."""
    if axis is None:
        ones = [1] * (len(x.shape) - 1) if keepdims else []
        x, axis = x.moved(x.labels.reshape(-1, *ones)), 0
    return apply(op, x, axis=axis, keepdims=int(keepdims))[0]


def matmul(a: Any, b: Any) -> Numbers:
    return apply("MatMul", _as_float(a), _as_float(b))[0]


def cumsum(x: Numbers, axis: int) -> Numbers:
    return apply("CumSum", _as_float(x), axis=axis)[0]


def scatter_add(x: Any, places: Any, updates: Any) -> Numbers:
    """Adds each update to the element of x at that row-major position."""
    x, updates = of(x), of(updates)
    places, labels = (one.ravel() for one in np.broadcast_arrays(places, updates.labels))
    # Each round takes one update of every element that has any left.
    order = np.argsort(places, kind="stable")
    places, labels = places[order], labels[order]
    rounds = np.arange(len(places)) - np.searchsorted(places, places)
    sums = x.labels.copy().reshape(-1)
    for chosen in np.split(np.argsort(rounds, kind="stable"), np.cumsum(np.bincount(rounds))[:-1]):
        sums[places[chosen]] = add(x.moved(sums[places[chosen]]), x.moved(labels[chosen])).labels
    return Numbers(sums.reshape(x.shape), x.dtype)
