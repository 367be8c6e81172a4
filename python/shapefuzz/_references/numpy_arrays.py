"""Runs a NumPy reference on bounded numbers, by way of NumPy's protocols for other arrays."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from shapefuzz import _engine
from shapefuzz._arrays import Layout
from shapefuzz._references import formulas, numbers
from shapefuzz._references.numbers import NoRule, Numbers


def _plain(value: Any) -> Any:
    if isinstance(value, BoundedArray):
        return value.numbers
    return type(value)(map(_plain, value)) if isinstance(value, list | tuple) else value


def _array(value: Any) -> Any:
    return BoundedArray(value) if isinstance(value, Numbers) else value


def _exact(index: Any) -> Any:
    """Returns an index with values in place of any labels."""
    if isinstance(index, tuple):
        return tuple(map(_exact, index))
    return numbers.values_of(index.numbers) if isinstance(index, BoundedArray) else index


def _reduction(op: str) -> Callable[..., Numbers]:
    return lambda x, axis=None, dtype=None, keepdims=False: formulas.reduce(op, x, axis, keepdims)


def _einsum(subscripts: str, *operands: Any, optimize: Any = False) -> Numbers:
    """Multiplies the operands over all their axes, and sums over those that the output lacks."""
    inputs, arrow, output = subscripts.replace(" ", "").partition("->")
    if not arrow or "." in inputs:
        raise NoRule("einsum with no -> or with ...", "name every axis")
    letters = output + "".join(sorted(set(inputs) - set(output) - {","}))
    product = numbers.of(1)
    for axes, operand in zip(inputs.split(","), map(numbers.of, operands)):
        own = "".join(letter for letter in letters if letter in axes)
        spread = tuple(slice(None) if letter in axes else None for letter in letters)
        labels = np.einsum(f"{axes}->{own}", operand.labels)[spread]
        product = numbers.multiply(product, operand.moved(labels))
    summed = list(range(len(output), len(letters)))
    return formulas.reduce("ReduceSum", product, summed) if summed else product


def _dot(a: Any, b: Any) -> Numbers:
    if not 0 < len(numbers.of(b).shape) <= 2:
        raise NoRule("dot with more than two dims", "use matmul")
    return formulas.matmul(a, b)


def _filled(x: Any, value: Any, dtype: Any = None, shape: Any = None) -> Numbers:
    labels = np.broadcast_to(numbers.of(value).labels, x.shape if shape is None else shape)
    return Numbers(labels.copy(), str(np.dtype(dtype or x.dtype)))


def _variance(
    x: Any, axis: Any = None, dtype: Any = None, ddof: int = 0, keepdims: bool = False
) -> Numbers:
    return formulas.variance(x, axis, ddof, keepdims)


def _pad(x: Numbers, widths: Any, mode: Any = "constant", constant_values: Any = 0) -> Numbers:
    if mode not in ("constant", "edge", "reflect", "symmetric", "wrap"):
        raise NoRule(f"pad with mode={mode!r}")
    filling: dict[str, Any] = {"constant_values": numbers.of(constant_values).labels}
    return x.moved(np.pad(x.labels, widths, mode, **filling if mode == "constant" else {}))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sum": _reduction("ReduceSum"),
    "mean": _reduction("ReduceMean"),
    "prod": _reduction("ReduceProd"),
    **dict.fromkeys(["max", "amax"], _reduction("ReduceMax")),
    **dict.fromkeys(["min", "amin"], _reduction("ReduceMin")),
    "argmax": lambda x, axis=None, keepdims=False: formulas.position("ArgMax", x, axis, keepdims),
    "argmin": lambda x, axis=None, keepdims=False: formulas.position("ArgMin", x, axis, keepdims),
    "var": _variance,
    "std": lambda *args, **kwargs: numbers.compute("sqrt", _variance(*args, **kwargs)),
    "cumsum": lambda x, axis=None, dtype=None: formulas.cumsum(
        x.moved(x.labels.ravel()) if axis is None else x, axis or 0
    ),
    "clip": formulas.clip,
    "round": lambda x: numbers.compute("rint", x),
    "where": formulas.where,
    "dot": _dot,
    "outer": lambda a, b: _einsum("i,j->ij", a, b),
    "einsum": _einsum,
    "pad": _pad,
    "full_like": _filled,
    "ones_like": lambda x, **options: _filled(x, 1, **options),
    **dict.fromkeys(["zeros_like", "empty_like"], lambda x, **options: _filled(x, 0, **options)),
    "shape": lambda x: x.shape,
    "ndim": lambda x: len(x.shape),
    "size": lambda x: x.labels.size,
}
# These move the elements of their first argument, which is an array or a list of them.
_MOVES = {
    *("array_split", "broadcast_to", "concatenate", "copy", "diagonal", "expand_dims", "flip"),
    *("hstack", "moveaxis", "ravel", "repeat", "reshape", "roll", "sliding_window_view", "split"),
    *(
        "squeeze",
        "stack",
        "swapaxes",
        "take",
        "take_along_axis",
        "tile",
        "transpose",
        "tril",
        "triu",
    ),
    "vstack",
}
_REDUCING = {"add": "sum", "multiply": "prod", "maximum": "max", "minimum": "min"}


class BoundedArray(np.lib.mixins.NDArrayOperatorsMixin):
    """An array that has labels in place of values. Its views share those labels."""

    def __init__(self, held: Numbers) -> None:
        self.numbers = held

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        raise NoRule("a conversion to a plain array", "leave out np.array and np.asarray")

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        name, (out,) = ufunc.__name__, options.pop("out", (None,))
        if method == "reduce" and name in _REDUCING:
            result = _FUNCTIONS[_REDUCING[name]](*_plain(inputs), **{"axis": 0} | options)
        elif method == "at" and name == "add":
            places = np.arange(self.size).reshape(self.shape)[_exact(inputs[1])]
            out, result = self, formulas.scatter_add(self.numbers, places, _plain(inputs[2]))
        else:
            rule = formulas.matmul if name == "matmul" else formulas.ELEMENTWISE.get(name)
            if rule is None or method != "__call__" or options.keys() - {"dtype"}:
                raise NoRule(f"numpy.{name}" + ("" if method == "__call__" else f".{method}"))
            result = rule(*_plain(inputs))
        if out is None:
            return _array(result)
        out[...] = _array(result)
        return out

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        name = function.__name__
        if name in _FUNCTIONS:
            return _array(
                _FUNCTIONS[name](*_plain(args), **{k: _plain(v) for k, v in kwargs.items()})
            )
        if name not in _MOVES:
            raise NoRule(f"numpy.{name}")
        is_list = isinstance(args[0], list | tuple)
        moved = [numbers.of(_plain(x)) for x in (args[0] if is_list else args[:1])]
        labels = [x.labels for x in moved]
        result = function(labels if is_list else labels[0], *_exact(args[1:]), **kwargs)
        dtype = numbers.common_dtype(moved)
        if isinstance(result, list):
            return [BoundedArray(Numbers(part, dtype)) for part in result]
        return BoundedArray(Numbers(np.asarray(result), dtype))

    def __getattr__(self, name: str) -> Any:
        labels = self.numbers.labels
        if name in ("shape", "ndim", "size"):
            return getattr(labels, name)
        if name in ("T", "mT"):
            return BoundedArray(self.numbers.moved(getattr(labels, name)))
        if name in _FUNCTIONS:
            return lambda *args, **kwargs: getattr(np, name)(self, *args, **kwargs)
        if name in _MOVES or name == "flatten":
            move = getattr(labels, name)
            return lambda *args, **kwargs: BoundedArray(
                self.numbers.moved(move(*_exact(args), **kwargs))
            )
        raise AttributeError(name) if name.startswith("_") else NoRule(f"ndarray.{name}")

    @property
    def dtype(self) -> Any:
        return np.dtype(self.numbers.dtype)

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        return _array(numbers.converted(self.numbers, str(np.dtype(dtype))))

    def __getitem__(self, index: Any) -> "BoundedArray":
        return BoundedArray(self.numbers.moved(self.numbers.labels[_exact(index)]))

    def __setitem__(self, index: Any, value: Any) -> None:
        given = numbers.converted(numbers.of(_plain(value)), self.numbers.dtype)
        self.numbers.labels[_exact(index)] = given.labels

    def __len__(self) -> int:
        return len(self.numbers.labels)

    def item(self) -> Any:
        return numbers.values_of(self.numbers).item()

    def __int__(self) -> int:
        return int(self.item())

    __index__ = __int__

    def __bool__(self) -> bool:
        return bool(numbers.converted(self.numbers, "bool"))


@contextlib.contextmanager
def bounding(differentiates: bool) -> Iterator[None]:
    """Makes the float arrays that a reference allocates bounded, so that it can assign to them."""
    plain = {name: getattr(np, name) for name in ("zeros", "empty", "ones", "full")}

    def allocator(name: str) -> Callable[..., Any]:
        def allocate(*args: Any, **kwargs: Any) -> Any:
            made = plain["zeros" if name == "empty" else name](*args, **kwargs)
            is_for_reference = _engine.is_users(sys._getframe(1).f_code.co_filename)
            return (
                BoundedArray(numbers.of(made))
                if is_for_reference and made.dtype.kind == "f"
                else made
            )

        return allocate

    vars(np).update({name: allocator(name) for name in plain})
    try:
        yield
    finally:
        vars(np).update(plain)


def input_of(layout: Layout) -> Any:
    return _array(numbers.input_of(layout))


def output_of(result: Any) -> Any:
    return result.numbers if isinstance(result, BoundedArray) else np.asarray(result)
