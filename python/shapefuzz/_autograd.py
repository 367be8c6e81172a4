"""Runs a kernel's backward pass through PyTorch's autograd."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import torch

from shapefuzz._arrays import Layout
from shapefuzz._tensors import host_tensor


def gradients(
    seeds: Sequence[tuple[torch.Tensor, torch.Tensor]], leaves: Sequence[torch.Tensor]
) -> Sequence[torch.Tensor | None]:
    """Returns each leaf's gradient. `seeds` pairs outputs with the gradients that come back."""
    seeds = [(output, seed) for output, seed in seeds if output.requires_grad]
    if not seeds or not leaves:
        return [None] * len(leaves)
    outputs, given = zip(*seeds)
    # torch.autograd.grad would switch off the simulated device, and import SymPy.
    result: Sequence[torch.Tensor | None] = torch.autograd.Variable._execution_engine.run_backward(
        outputs, given, False, False, tuple(leaves), True, False
    )
    return result


@contextmanager
def restoring(layouts: Iterable[Layout]) -> Iterator[None]:
    """Puts back the values that these tensors have now."""
    tensors = [host_tensor(layout) for layout in layouts]
    copies = [tensor.clone() for tensor in tensors]
    try:
        yield
    finally:
        for tensor, copy in zip(tensors, copies):
            tensor.copy_(copy)
