"""Shows the engine's memory to a kernel as PyTorch's tensors, on the CPU or on a real GPU."""

import ctypes
import os
from typing import Any

import torch

from shapefuzz import _engine
from shapefuzz._arrays import Layout, extent_of, memory_at


def host_tensor(layout: Layout) -> torch.Tensor:
    address, name, shape, strides = layout
    dtype, extent = getattr(torch, name), extent_of(shape, strides)
    if extent == 0:
        return torch.empty(shape, dtype=dtype)
    flat = torch.frombuffer(memory_at(address), dtype=dtype, count=extent)
    return flat if strides == [1] else flat.as_strided(shape, strides)


def _is_plain_memory(tensor: torch.Tensor) -> bool:
    """Whether the bytes at its address are its elements, in order."""
    is_plain = type(tensor) is torch.Tensor and tensor.is_cpu and tensor.layout == torch.strided
    return is_plain and tensor.is_contiguous() and not (tensor.is_neg() or tensor._is_zerotensor())


class TorchArrays:
    def give(self, layout: Layout) -> Any:
        return host_tensor(layout)

    def as_array(self, result: Any) -> Any:
        return result if isinstance(result, torch.Tensor) else None

    def take(self, result: Any, layout: Layout) -> None:
        address = layout[0]
        if (source := self.address_if_laid_out(result, layout)) is not None:
            ctypes.memmove(address, source, result.nbytes)
            return
        # A kernel that works in place may return a view of the output.
        is_same_memory = result.data_ptr() == address
        host_tensor(layout).copy_(result.detach().clone() if is_same_memory else result.detach())

    def address_if_laid_out(self, result: Any, layout: Layout) -> int | None:
        strides = list(result.stride())
        # The stride of a dim of 1 says nothing.
        is_same = strides == layout[3] or all(
            dim == 1 or own == wanted for dim, own, wanted in zip(layout[2], strides, layout[3])
        )
        return result.data_ptr() if is_same and _is_plain_memory(result) else None

    def finish(self) -> None:
        pass


class GpuArrays(TorchArrays):
    """Copies each input to the GPU with a margin on both sides, and copies it back afterwards."""

    MARGIN = 256
    # Two of these bytes are NaN in each float type.
    CANARY = 0xFF

    def __init__(self) -> None:
        if not torch.cuda.is_available():
            _engine.stop("--device gpu needs a GPU, and PyTorch finds none")
        self._copies: list[tuple[torch.Tensor, torch.Tensor, int]] = []

    def give(self, layout: Layout) -> Any:
        address, name, shape, strides = layout
        dtype = getattr(torch, name)
        size = extent_of(shape, strides) * dtype.itemsize
        host = host_tensor((address, "uint8", [size], [1]))
        # The copy is as well aligned as the engine's memory, and no better.
        start = self.MARGIN + address % self.MARGIN
        block = torch.full(
            [start + size + self.MARGIN], self.CANARY, dtype=torch.uint8, device="cuda"
        )
        block[start : start + size] = host
        self._copies.append((host, block, start))
        return block[start : start + size].view(dtype).as_strided(shape, strides)

    def finish(self) -> None:
        copies, self._copies = self._copies, []
        try:
            torch.cuda.synchronize()
        except RuntimeError as error:
            # After an illegal access the GPU's context is lost, so the worker must be replaced.
            print(error)
            os.abort()
        for host, block, start in copies:
            back, end = block.cpu(), start + host.numel()
            host.copy_(back[start:end])
            if (torch.cat([back[:start], back[end:]]) != self.CANARY).any():
                _engine.fail("memory", "wrote beside an input")
