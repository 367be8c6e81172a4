"""Computes with the oracle's bounded numbers, which stay in the engine.

Python holds an array of their labels. To move numbers, as a transpose or a gather does, move their
labels. Label 0 is zero. targets/python/bridge/reference.cpp has the other side.
"""

import functools
import json
import math
from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np

from shapefuzz import _engine
from shapefuzz._arrays import Layout, NumpyArrays

# The types by their names in NumPy and PyTorch, with their numbers in ONNX.
_ONNX = {
    "float32": 1, "uint8": 2, "int8": 3, "uint16": 4, "int16": 5, "int32": 6, "int64": 7,
    "bool": 9, "float16": 10, "float64": 11, "uint32": 12, "uint64": 13, "bfloat16": 16,
    "float8_e4m3fn": 17, "float8_e5m2": 19, "float8_e8m0fnu": 24,
}  # fmt: skip
_NAMES = {number: name for name, number in _ONNX.items()}
# The float types, from the narrowest.
_FLOATS = [
    "float8_e8m0fnu",
    "float8_e5m2",
    "float8_e4m3fn",
    "bfloat16",
    "float16",
    "float32",
    "float64",
]
_call = _engine.functions


class NoRule(Exception):
    def __init__(self, operation: str, advice: str = "write it with other operations") -> None:
        super().__init__(f"there is no rule for the error bound of {operation}; {advice}")


class Numbers:
    """An array of bounded numbers.

    Its dtype is the one that the reference thinks it has. The arithmetic is the kernel's, whatever
    that is. A fresh result has consecutive labels, and gets an array of them only if that is asked
    for, since most results go straight into the next operation.
    """

    __slots__ = ("_first", "_labels", "dtype", "shape")

    def __init__(self, labels: Any, dtype: str, shape: Sequence[int] | None = None) -> None:
        """With a shape, `labels` is the first of a consecutive run."""
        self.dtype = dtype
        self._first: int = 0 if shape is None else labels
        self._labels: Any = labels if shape is None else None
        self.shape: tuple[int, ...] = labels.shape if shape is None else tuple(shape)

    @property
    def labels(self) -> Any:
        if self._labels is None:
            end = self._first + math.prod(self.shape)
            self._labels = np.arange(self._first, end).reshape(self.shape)
        return self._labels

    @property
    def strides(self) -> list[int] | None:
        """The labels' strides in elements, or None if they are in row-major order."""
        labels = self._labels
        return None if labels is None else [step // labels.itemsize for step in labels.strides]

    def moved(self, labels: Any) -> "Numbers":
        return Numbers(np.asarray(labels), self.dtype)

    def copy_as(self, dtype: str) -> "Numbers":
        if self._labels is None:
            return Numbers(self._first, dtype, self.shape)
        return Numbers(self._labels.copy(), dtype)

    def words(self) -> tuple[int, ...]:
        labels = self._labels
        place = (0, self._first) if labels is None else (labels.ctypes.data, *labels.strides)
        return (_ONNX[self.dtype], len(self.shape), *self.shape, *place)


def is_float(dtype: str) -> bool:
    return "float" in dtype


def _words(operands: Sequence[Numbers]) -> bytes:
    words = [len(operands)]
    for operand in operands:
        words += operand.words()
    return array("q", words).tobytes()


def _checked(results: Any) -> Any:
    if results:
        return results
    if message := _call["reference_error"]():
        raise ValueError(message.decode())
    raise _engine.Leave


def _results(results: Any) -> list[Numbers]:
    found, at = [], 1
    for _ in range(_checked(results)[0]):
        first, dtype, rank = results[at : at + 3]
        at += 3 + rank
        found.append(Numbers(first, _NAMES[dtype], results[at - rank : at]))
    return found


def input_of(layout: Layout) -> Any:
    """Returns Numbers for floats, and a plain array for integers, which are exact."""
    first, dtype, shape, _ = layout
    if is_float(dtype):
        return Numbers(first, dtype, shape)
    return NumpyArrays().give(layout).copy() if math.prod(shape) else np.zeros(shape, dtype)


def of(value: Any) -> Numbers:
    """Makes constants from a number or a plain array. A kernel may have to round them."""
    if isinstance(value, Numbers):
        return value
    values = np.asarray(value, np.float64, order="C")
    first = _checked(_call["constants"](values.tobytes(), values.size))[1]
    # A Python number takes the type of the other operand, as the weakest of its kind does.
    dtype = str(getattr(value, "dtype", "float32" if isinstance(value, float) else "bool"))
    return Numbers(first, dtype, values.shape)


def common_dtype(operands: Sequence[Numbers]) -> str:
    """Returns the widest type among the operands. A scalar counts only for its kind."""
    if len(operands) == 1 or all(x.dtype == operands[0].dtype for x in operands):
        return operands[0].dtype
    floats = [x for x in operands if is_float(x.dtype)]
    if not floats:
        return str(np.result_type(*(x.dtype for x in operands)))
    return max([x.dtype for x in floats if x.shape] or [x.dtype for x in floats], key=_FLOATS.index)


# These keep an integer's type. The other functions give floats.
_EXACT = {"add", "subtract", "multiply", "negative", "absolute", "maximum", "minimum", "power"}
_EXACT |= {"floor", "ceil", "rint", "trunc", "detach"}


def compute(name: str, *values: Any, dtype: str | None = None) -> Numbers:
    """Applies one of the engine's rules to each element, with broadcasting."""
    operands = [of(value) for value in values]
    dtype = dtype or common_dtype(operands)
    if not is_float(dtype) and name not in _EXACT:
        dtype = "float32"
    return _results(_call["elementwise"](name.encode(), _words(operands), _ONNX[dtype]))[0]


add = functools.partial(compute, "add")
subtract = functools.partial(compute, "subtract")
multiply = functools.partial(compute, "multiply")
divide = functools.partial(compute, "divide")


def apply(op: str, *values: Any, **attributes: Any) -> list[Numbers]:
    """Runs a built-in operator, and returns its outputs."""
    operands = [of(value) for value in values]
    settings = json.dumps(attributes).encode() if attributes else b"{}"
    results = _results(_call["apply"](op.encode(), _words(operands), settings))
    floats = [operand for operand in operands if is_float(operand.dtype)]
    dtype = common_dtype(floats) if floats else "float32"
    return [x.copy_as(dtype) if is_float(x.dtype) else x for x in results]


def test(name: str, *values: Any) -> Any:
    """Returns plain bools. If rounding could change one, the whole case is undecided."""
    operands = [of(value) for value in values]
    answers = np.empty(np.broadcast_shapes(*(x.shape for x in operands)), bool)
    _checked(_call["test"](name.encode(), _words(operands), answers.ctypes.data))
    return answers


def values_of(x: Numbers) -> Any:
    """Returns plain values, as for an index. The engine then tries each end of their bounds."""
    values = np.empty(x.shape, np.float64)
    _checked(_call["values"](_words([x]), values.ctypes.data))
    return values if is_float(x.dtype) else np.nan_to_num(values).astype(x.dtype)


def converted(x: Numbers, dtype: str) -> Any:
    """Casts. A kernel must round to a quantized type, and may round to f16 or bf16."""
    if dtype not in _ONNX:
        raise NoRule(f"a conversion to {dtype}")
    if dtype == "bool":
        return ~test("equal", x, 0)
    if not is_float(dtype):
        return (compute("trunc", x) if is_float(x.dtype) else x).copy_as(dtype)
    if dtype in (x.dtype, "float32", "float64"):
        return x.copy_as(dtype)
    return compute("rounded" if "float8" in dtype else "maybe_rounded", x, dtype=dtype)


def set_output(name: str, dtype: str, result: Any) -> None:
    has_labels = isinstance(result, Numbers) or is_float(dtype) or is_float(str(result.dtype))
    operand = of(result) if has_labels else Numbers(result.astype(np.int64), "int64")
    _checked(_call["set_output"](name.encode(), _words([operand]), has_labels))
