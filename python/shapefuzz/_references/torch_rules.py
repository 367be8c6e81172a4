"""Gives the bounded form of ATen's arithmetic operators.

A rule takes the operator's arguments by their names in its schema. A tensor comes as Numbers, or as
a NumPy array if it holds exact integers. Operators that PyTorch can decompose into these need none.
"""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from shapefuzz._references import formulas
from shapefuzz._references.formulas import ELEMENTWISE, matmul, where
from shapefuzz._references.numbers import (
    NoRule,
    Numbers,
    add,
    apply,
    compute,
    converted,
    divide,
    multiply,
    of,
    subtract,
    test,
    values_of,
)

RULES: dict[str, Callable[..., Any]] = {
    aten: ELEMENTWISE[name]
    for aten, name in {
        "mul": "multiply", "neg": "negative", "abs": "absolute", "pow": "power", "sgn": "sign",
        "lt": "less", "le": "less_equal", "gt": "greater", "ge": "greater_equal", "eq": "equal",
        "ne": "not_equal",
    }.items()
} | ELEMENTWISE  # fmt: skip


def rule(*names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def record(function: Callable[..., Any]) -> Callable[..., Any]:
        RULES.update(dict.fromkeys(names, function))
        return function

    return record


def _scaled(x: Any, factor: Any) -> Any:
    return x if factor == 1 else multiply(x, factor)


def _operator(op: str, *attribute_names: str) -> Callable[..., Numbers]:
    return lambda x, *values: apply(op, x, **dict(zip(attribute_names, values)))[0]


def _reduction(op: str) -> Callable[..., Any]:
    def reduce(x: Any, dim: Any = None, keepdim: bool = False, dtype: Any = None) -> Numbers:
        return formulas.reduce(op, x, None if dim in (None, [], ()) else dim, keepdim)

    return reduce


def _extreme(name: str) -> Callable[..., Any]:
    """torch.max is of all the elements, of two tensors, or along a dim with the positions."""

    def extreme(x: Any, other: Any = None, keepdim: bool = False) -> Any:
        if other is None:
            return formulas.reduce(f"Reduce{name}", x)
        if not isinstance(other, int):
            return compute(f"{name.lower()}imum", x, other)
        values = formulas.reduce(f"Reduce{name}", x, other, keepdim)
        return values, formulas.position(f"Arg{name}", x, other, keepdim)

    return extreme


RULES |= {
    "add": lambda a, b, alpha=1: add(a, _scaled(b, alpha)),
    "sub": lambda a, b, alpha=1: subtract(a, _scaled(b, alpha)),
    "rsub": lambda a, b, alpha=1: subtract(b, _scaled(a, alpha)),
    "clamp": formulas.clip,
    "clamp_min": formulas.clip,
    "clamp_max": lambda x, high: formulas.clip(x, None, high),
    "hardtanh": lambda x, low=-1, high=1: formulas.clip(x, low, high),
    "relu": lambda x: compute("maximum", x, 0),
    "rsqrt": functools.partial(compute, "rsqrt"),
    "sigmoid": functools.partial(compute, "sigmoid"),
    "silu": _operator("Swish"),
    "mish": _operator("Mish"),
    "hardswish": _operator("HardSwish"),
    "leaky_relu": lambda x, slope=0.01: apply("LeakyRelu", x, alpha=float(slope))[0],
    "gelu": lambda x, approximate="none": apply("Gelu", x, approximate=approximate)[0],
    "log_sigmoid_forward": lambda x: (
        compute("negative", compute("softplus", compute("negative", x))),
        x,
    ),
    "where": where,
    "masked_fill": lambda x, mask, value: where(mask, value, x),
    "sum": _reduction("ReduceSum"),
    "mean": _reduction("ReduceMean"),
    "prod": _reduction("ReduceProd"),
    "amax": _reduction("ReduceMax"),
    "amin": _reduction("ReduceMin"),
    "logsumexp": _reduction("ReduceLogSumExp"),
    "max": _extreme("Max"),
    "min": _extreme("Min"),
    "argmax": lambda x, dim=None, keepdim=False: formulas.position("ArgMax", x, dim, keepdim),
    "argmin": lambda x, dim=None, keepdim=False: formulas.position("ArgMin", x, dim, keepdim),
    "cumsum": lambda x, dim, dtype=None: formulas.cumsum(x, dim),
    "_softmax": _operator("Softmax", "axis"),
    "_log_softmax": _operator("LogSoftmax", "axis"),
    "topk": lambda x, k, dim=-1, largest=True, sorted=True: tuple(
        apply("TopK", x, k=[k], axis=dim, largest=int(largest))
    ),
    **dict.fromkeys(["mm", "bmm", "mv", "dot"], matmul),
    "_local_scalar_dense": lambda x: values_of(x).item(),
}


@rule("round")
def _round(x: Any, decimals: int = 0) -> Numbers:
    if decimals != 0:
        raise NoRule("round with decimals")
    return compute("rint", x)


@rule("div")
def _divide(a: Any, b: Any, rounding_mode: str | None = None) -> Numbers:
    return divide(a, b) if rounding_mode is None else compute(rounding_mode, divide(a, b))


@rule("softplus")
def _softplus(x: Any, beta: float = 1, threshold: float = 20) -> Numbers:
    # Above this threshold, x is within an f32's rounding of the function.
    if threshold < 17:
        return where(test("less", threshold, _scaled(x, beta)), x, _softplus(x, beta))
    result = compute("softplus", _scaled(x, beta))
    return result if beta == 1 else divide(result, beta)


@rule("_safe_softmax")
def _safe_softmax(x: Numbers, dim: int, dtype: Any = None) -> Numbers:
    is_hidden = test("equal", x, -math.inf).all(dim, keepdims=True)
    return where(is_hidden, 0, apply("Softmax", where(is_hidden, 0, x), axis=dim)[0])


@rule("addmm", "baddbmm", "addmv")
def _add_product(bias: Any, a: Any, b: Any, beta: Any = 1, alpha: Any = 1) -> Any:
    product = _scaled(matmul(a, b), alpha)
    return product if beta == 0 else add(product, _scaled(bias, beta))


@rule("var")
def _variance(x: Any, dim: Any = None, correction: Any = None, keepdim: bool = False) -> Numbers:
    return formulas.variance(x, dim or None, 1 if correction is None else correction, keepdim)


RULES["std"] = lambda *args, **kwargs: compute("sqrt", _variance(*args, **kwargs))
RULES["var_mean"] = lambda x, dim=None, correction=None, keepdim=False: (
    _variance(x, dim, correction, keepdim),
    RULES["mean"](x, dim, keepdim),
)


@rule("linalg_vector_norm")
def _norm(
    x: Any, ord: float = 2, dim: Any = None, keepdim: bool = False, dtype: Any = None
) -> Numbers:
    if ord == math.inf:
        return formulas.reduce("ReduceMax", compute("absolute", x), dim, keepdim)
    if ord not in (1, 2):
        raise NoRule(f"a norm of order {ord}")
    return formulas.reduce(f"ReduceL{int(ord)}", x, dim, keepdim)


@rule("native_layer_norm")
def _layer_norm(x: Any, shape: list[int], weight: Any, bias: Any, eps: float) -> Any:
    operands = [x, np.ones(shape, np.float32) if weight is None else weight]
    operands += [] if bias is None else [bias]
    return tuple(apply("LayerNormalization", *operands, axis=-len(shape), epsilon=eps))


@rule("native_group_norm")
def _group_norm(
    x: Any, weight: Any, bias: Any, n: int, channels: int, area: int, groups: int, eps: float
) -> Any:
    weight = np.ones(channels, np.float32) if weight is None else weight
    bias = np.zeros(channels, np.float32) if bias is None else bias
    y = apply("GroupNormalization", x, weight, bias, num_groups=groups, epsilon=eps)[0]
    # Only a backward pass reads the two statistics, and the oracle derives its own.
    return y, y, y


@rule("convolution")
def _convolution(
    x: Any, weight: Any, bias: Any, stride: Any, padding: Any, dilation: Any,
    transposed: bool, output_padding: Any, groups: int,
) -> Numbers:  # fmt: skip
    def for_each_axis(values: Any) -> list[int]:
        return [int(value) for value in np.broadcast_to(values, len(x.shape) - 2)]

    attributes = {
        "strides": for_each_axis(stride),
        "pads": 2 * for_each_axis(padding),
        "dilations": for_each_axis(dilation),
        "group": groups,
    } | ({"output_padding": for_each_axis(output_padding)} if transposed else {})
    operands = [x, weight] + ([] if bias is None else [bias])
    return apply("ConvTranspose" if transposed else "Conv", *operands, **attributes)[0]


def _places(x: Any) -> Any:
    return np.arange(math.prod(x.shape)).reshape(x.shape)


@rule("index_add")
def _index_add(x: Any, dim: int, index: Any, source: Any, alpha: Any = 1) -> Numbers:
    return formulas.scatter_add(x, _places(x).take(index, dim), _scaled(source, alpha))


@rule("scatter_add")
def _scatter_add(x: Any, dim: int, index: Any, source: Any) -> Numbers:
    source = of(source)
    coordinates = list(np.indices(index.shape))
    used = source.moved(source.labels[tuple(coordinates)])
    coordinates[dim] = index
    return formulas.scatter_add(x, _places(x)[tuple(coordinates)], used)


def accumulate(x: Any, indices: list[Any], values: Any, *_: Any) -> Numbers:
    """Does index_put with accumulate=True."""
    chosen = tuple(slice(None) if index is None else index for index in indices)
    return formulas.scatter_add(x, _places(x)[chosen], values)


@rule("_to_copy")
def _convert(x: Any, dtype: Any = None, **_: Any) -> Any:
    return converted(of(x), str(dtype or x.dtype).removeprefix("torch."))


# The operators that only move elements, each with the arguments that are elements.
MOVES: dict[str, tuple[str, ...]] = dict.fromkeys(
    (
        *("alias", "as_strided", "clone", "diagonal", "diag_embed", "expand", "flip", "gather"),
        *("index", "index_select", "masked_select", "permute", "repeat", "roll", "select", "slice"),
        *("split", "split_with_sizes", "squeeze", "t", "take", "transpose", "tril", "triu"),
        *(
            "unbind",
            "unfold",
            "unsafe_split",
            "unsqueeze",
            "view",
            "_unsafe_view",
            "_reshape_alias",
        ),
        *("lift_fresh", "_unsafe_index", "zero", "pixel_shuffle", "pixel_unshuffle"),
    ),
    ("self",),
) | {
    "cat": ("tensors",),
    "stack": ("tensors",),
    "constant_pad_nd": ("self", "value"),
    "embedding": ("weight",),
    "fill": ("self", "value"),
    "index_copy": ("self", "source"),
    "index_fill": ("self", "value"),
    "index_put": ("self", "values"),
    "masked_scatter": ("self", "source"),
    "scatter": ("self", "src", "value"),
    **dict.fromkeys(
        ["copy", "select_scatter", "slice_scatter", "diagonal_scatter"], ("self", "src")
    ),
}

# The operators that make a tensor without reading the values of any.
CONSTRUCTORS = {
    *(
        "arange",
        "empty",
        "empty_strided",
        "eye",
        "full",
        "linspace",
        "ones",
        "scalar_tensor",
        "zeros",
    ),
    *("empty_like", "full_like", "ones_like", "zeros_like"),
    *("new_empty", "new_empty_strided", "new_full", "new_ones", "new_zeros"),
}
