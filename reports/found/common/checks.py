"""Inputs and checks for the Python reproducers. A fault ends the program with status 3."""

from __future__ import annotations

import ctypes
import mmap
import sys
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import numpy as np

Refusals = tuple[type[Exception], ...]


def fault(*what: object) -> NoReturn:
    print("FAULT", *what)
    sys.exit(3)


def must_accept(refusals: Refusals, run: Callable[..., Any], *inputs: Any) -> Any:
    """Makes a valid call, and returns its outputs."""
    try:
        return run(*inputs)
    except refusals as error:
        fault("rejected-valid:", error)


def may_refuse(refusals: Refusals, run: Callable[..., Any], *inputs: Any) -> Any:
    """Makes a call that need only be safe. Returns its outputs, or None if it is refused."""
    try:
        return run(*inputs)
    except refusals as error:
        print("refused:", error)
        return None


def must_refuse(refusals: Refusals, run: Callable[..., Any], *inputs: Any) -> None:
    """Makes an invalid call."""
    outputs = may_refuse(refusals, run, *inputs)
    if outputs is not None:
        fault("accepted-invalid:", outputs)


def check_shape(actual: Iterable[int], expected: list[int]) -> None:
    if list(actual) != expected:
        fault("wrong-shape:", list(actual), "should be", expected)


def check(actual: Any, expected: Any, tolerance: Any) -> None:
    """Compares values. They must be equal if the tolerance is None, and NaN equals NaN."""
    actual = np.asarray(actual)
    check_shape(actual.shape, list(expected.shape))
    wrong = (actual != expected) & ~(np.isnan(actual) & np.isnan(expected))
    if tolerance is not None:
        with np.errstate(invalid="ignore"):
            is_near = abs(actual.astype(np.float64) - expected) <= tolerance
        wrong = wrong & ~(is_near | np.isinf(tolerance))
    if np.any(wrong):
        fault("wrong-value:", actual[wrong], "should be", expected[wrong])


def poison_malloc() -> None:
    """Fills new memory, so that an output which is never written is not zero by luck."""
    m_perturb = -6
    ctypes.CDLL(None).mallopt(m_perturb, 1)


def bf16(values: Any) -> Any:
    """Gives the bits of float32 values as bf16, which NumPy does not have."""
    return (values.view(np.uint32) >> 16).astype(np.uint16)


def copy_into(memory: Any, start: int, values: Any, strides: list[int]) -> Any:
    steps = [stride * values.itemsize for stride in strides]
    view: Any = np.ndarray(values.shape, values.dtype, memory, start, steps)
    view[...] = values
    return view


def strided(values: Any, strides: list[int], offset: int, extent: int) -> Any:
    """Gives a copy with these strides, which spans `extent` elements after the first `offset`."""
    memory = np.zeros(offset + extent, values.dtype)
    return copy_into(memory, offset * values.itemsize, values, strides)


def guarded(values: Any, strides: list[int], offset: int, extent: int, before: bool = False) -> Any:
    """As strided(), but unreadable memory comes right after or `before` it, and gaps hold NaN."""
    guard = 1 << 28
    used = ((offset + extent) * values.itemsize + 15) // 16 * 16
    size = (used // mmap.PAGESIZE + 1) * mmap.PAGESIZE
    memory = mmap.mmap(-1, guard + size + guard, flags=mmap.MAP_PRIVATE)
    memory[guard : guard + size] = b"\xff" * size
    base = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    for address in (base, base + guard + size):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(address), ctypes.c_size_t(guard), 0)
    start = guard if before else guard + size - used
    return copy_into(memory, start + offset * values.itemsize, values, strides)
