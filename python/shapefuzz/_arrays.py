"""Shows the engine's memory to a kernel as NumPy's arrays or PyTorch's tensors."""

import ctypes
import functools
import importlib
from typing import Any, Protocol

import numpy as np

# An address, the name of a type, a shape, and strides in elements.
Layout = tuple[int, str, list[int], list[int]]

# ctypes makes a class for each length of array, so one length serves every tensor.
_Memory = ctypes.c_char * (1 << 40)


# The engine reuses a few blocks of memory, so addresses repeat.
@functools.lru_cache(maxsize=4096)
def memory_at(address: int) -> Any:
    return _Memory.from_address(address)


def extent_of(shape: list[int], strides: list[int]) -> int:
    """Returns the number of elements from a tensor's first to its last."""
    extent = 1
    for dim, stride in zip(shape, strides):
        if dim == 0:
            return 0
        extent += (dim - 1) * stride
    return extent


def dtype_name(array: Any) -> str:
    return str(array.dtype).removeprefix("torch.")


class Arrays(Protocol):
    def give(self, layout: Layout) -> Any:
        """Returns an input for the kernel."""

    def as_array(self, result: Any) -> Any:
        """Returns what a kernel has returned as an array, or None if it is not one."""

    def take(self, result: Any, layout: Layout) -> None:
        """Copies a result, which has the right type and shape, to the engine's output."""

    def address_if_laid_out(self, result: Any, layout: Layout) -> int | None:
        """Returns where a result is, if its bytes lie as those of the engine's output do."""

    def finish(self) -> None:
        """Is called once the kernel has returned, and before its results are taken."""


class NumpyArrays:
    def give(self, layout: Layout) -> Any:
        address, name, shape, strides = layout
        if name not in np.sctypeDict:
            # That package adds bfloat16 and the 8-bit floats to NumPy.
            importlib.import_module("ml_dtypes")
        dtype = np.dtype(name)
        steps = [stride * dtype.itemsize for stride in strides]
        return np.ndarray(shape, dtype, memory_at(address), 0, steps)

    def as_array(self, result: Any) -> Any:
        return np.asarray(result) if isinstance(result, np.ndarray | np.generic) else None

    def take(self, result: Any, layout: Layout) -> None:
        self.give(layout)[...] = result

    def address_if_laid_out(self, result: Any, layout: Layout) -> int | None:
        is_same = result.flags.c_contiguous and self.give(layout).flags.c_contiguous
        return result.ctypes.data if is_same else None

    def finish(self) -> None:
        pass
