"""Turns NumPy's arrays into each kind of view that MLX has."""

import importlib
from typing import Any

import numpy as np

mx = importlib.import_module("mlx.core")
VIEWS = "given|sliced|reversed|transposed"


def viewed(x: Any, kind: str) -> Any:
    """Returns an MLX array that has the values of `x`."""
    if x.ndim == 0 or x.size == 0:
        return mx.array(x)
    if kind == "transposed":
        return mx.array(x.T.copy()).T
    if kind == "reversed":
        return mx.array(np.flip(x).copy())[(slice(None, None, -1),) * x.ndim]
    if kind == "sliced":
        # Every other row is taken, from the second on.
        rows = np.ones((2 * len(x), *x.shape[1:]), x.dtype)
        rows[1::2] = x
        return mx.array(rows)[1::2]
    strides = [stride // x.itemsize for stride in x.strides]
    extent = 1 + sum((dim - 1) * stride for dim, stride in zip(x.shape, strides))
    # MLX copies its memory, which is too much if the rows lie far apart.
    if x.flags.c_contiguous or extent > 1 << 26:
        return mx.array(np.ascontiguousarray(x))
    memory = np.ones(1 + extent, x.dtype)
    np.lib.stride_tricks.as_strided(memory[1:], x.shape, x.strides)[...] = x
    return mx.as_strided(mx.array(memory), x.shape, strides, 1)


def result(y: Any) -> Any:
    # An error in evaluating is an exception only if it comes before NumPy asks for the memory.
    mx.eval(y)
    return np.array(y)
