"""Runs PyTorch's own operators in a stretched case, whose tensors have billions of elements.

A large tensor can be allocated, filled and viewed, and an input copied, at no cost. On the simulated GPU, only
some of a kernel's programs run, so an operator's result is unknown if any of its operands is.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from shapefuzz import _engine
from shapefuzz._arrays import extent_of, memory_at

# This is max_dense_bytes in <shapefuzz/device.hpp>.
_MAX_DENSE_BYTES = 1 << 28

_UNSET = {
    "empty",
    "empty_like",
    "empty_strided",
    "empty_permuted",
    "new_empty",
    "new_empty_strided",
}
_FILLED = {
    **dict.fromkeys(["zeros", "zeros_like", "new_zeros", "zero_"], 0),
    **dict.fromkeys(["ones", "ones_like", "new_ones"], 1),
}
# These take their value as the last argument.
_FILLED_AS_ASKED = {"full", "full_like", "new_full", "fill_"}
_COPIES = {"clone", "_to_copy"}
# These have no schema that says that they are views.
_OTHER_VIEWS = {"_unsafe_view", "_reshape_alias", "is_set_to", "is_same_size"}


def _span(tensor: torch.Tensor) -> tuple[int, int]:
    extent = extent_of(list(tensor.shape), list(tensor.stride()))
    return tensor.data_ptr(), extent * tensor.element_size()


def _tensors_in(*values: Any) -> list[torch.Tensor]:
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, torch.Tensor)]


def _allocated_like(outline: torch.Tensor) -> torch.Tensor:
    size = _span(outline)[1]
    memory = memory_at(_engine.functions["allocate"](size))
    flat = torch.frombuffer(memory, dtype=outline.dtype, count=size // outline.element_size())
    return flat.new_empty(0).set_(flat.untyped_storage(), 0, outline.shape, outline.stride())


def _fill(tensor: torch.Tensor, value: Any) -> torch.Tensor:
    element = torch.tensor(value, dtype=tensor.dtype)
    _engine.functions["fill"](*_span(tensor), element.data_ptr(), element.element_size())
    return tensor


def _made_large(operator: Any, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
    """Does an operator that allocates or fills a large tensor. Returns None for a small one."""
    if name.endswith("_"):
        tensor = args[0]
        if tensor.nbytes <= _MAX_DENSE_BYTES or not tensor.is_contiguous():
            return None
    else:
        outlines = tree_map_only(torch.Tensor, lambda one: one.to("meta"), args)
        tensor = operator(*outlines, **kwargs | {"device": torch.device("meta")})
        if tensor.nbytes <= _MAX_DENSE_BYTES:
            return None
        tensor = _allocated_like(tensor)
    return tensor if name in _UNSET else _fill(tensor, _FILLED.get(name, args[-1]))


class _Operators(TorchDispatchMode):  # type: ignore[no-untyped-call]
    def __init__(self, is_simulated: bool, periods: dict[int, int]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._periods = periods
        self._is_simulated = is_simulated

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        # Otherwise the first operator would import PyTorch's compiler, which takes seconds.
        return False

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        with torch._C.DisableTorchFunction():
            return self._run(func, args, kwargs or {})

    def _run(self, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        name, operands = operator.overloadpacket.__name__, _tensors_in(args, kwargs)
        # True CUDA tensors are an extension's, and the CUDA simulator follows those.
        is_extensions = any(one.is_cuda for one in operands) or "cuda" in str(kwargs.get("device"))
        if (
            operator.namespace != "aten"
            or operator.is_view
            or name in _OTHER_VIEWS
            or is_extensions
        ):
            return operator(*args, **kwargs)
        if name in _UNSET | _FILLED.keys() | _FILLED_AS_ASKED:
            if (large := _made_large(operator, name, args, kwargs)) is not None:
                return large
            # Only the shape of the first operand counts.
            operands = operands[1:]
        if name in _COPIES and (copy := self._repeating_copy(operator, args, kwargs)) is not None:
            return copy
        if not self._is_simulated:
            return operator(*args, **kwargs)
        if any(one.nbytes > _MAX_DENSE_BYTES for one in operands):
            _engine.give_up(f"PyTorch's {name} would work on a large tensor")
        if all(_engine.functions["is_known"](*_span(one)) for one in operands):
            result = operator(*args, **kwargs)
            for one in _tensors_in(result):
                # A view with gaps leaves the bytes between its elements as they were.
                if name not in _UNSET and _span(one)[1] == one.nbytes:
                    _engine.functions["note_written"](*_span(one), True)
            return result
        return self._run_on_unknown(operator, name, args, kwargs)

    def _repeating_copy(self, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        """Copies a large input by repeating a copy of its start. Returns None for any other."""
        tensor = args[0]
        period = self._periods.get(tensor.data_ptr())
        if not period or tensor.nbytes <= _MAX_DENSE_BYTES or not tensor.is_contiguous():
            return None
        if not _engine.functions["is_known"](*_span(tensor)):
            return None
        start = operator(tensor.view(-1)[:period], *args[1:], **kwargs)
        copy = _allocated_like(torch.empty(tensor.shape, dtype=start.dtype, device="meta"))
        _engine.functions["fill"](*_span(copy), *_span(start))
        return copy

    @staticmethod
    def _run_on_unknown(operator: Any, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
        result: Any = None
        if not {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & {*operator.tags}:
            # The unknown bytes may be anything, such as an index that is out of range.
            with contextlib.suppress(Exception):
                result = operator(*args, **kwargs)
        if not _tensors_in(result):
            _engine.give_up(f"PyTorch's {name} needs the results of programs that were left out")
        for one in _tensors_in(result):
            _engine.functions["note_written"](*_span(one), False)
        if name in _COPIES and (result.dtype, result.stride()) == (args[0].dtype, args[0].stride()):
            _engine.functions["note_copied"](result.data_ptr(), *_span(args[0]))
        return result


_current: _Operators | None = None


@contextlib.contextmanager
def running(is_simulated: bool, periods: dict[int, int]) -> Iterator[None]:
    """`periods` has the address of each input that repeats, and the elements after which it does."""
    global _current
    _current = _Operators(is_simulated, periods)
    try:
        with _current:
            yield
    finally:
        _current = None


def resumed() -> contextlib.AbstractContextManager[Any]:
    """PyTorch switches the mode off as it calls a custom operator, whose body needs it too."""
    return contextlib.nullcontext() if _current is None else _current
