"""Runs a PyTorch reference on bounded numbers, by taking over each ATen operator that it calls."""

import functools
from typing import Any

import numpy as np
import torch
from torch._decomp import decomposition_table
from torch.utils._python_dispatch import TorchDispatchMode

from shapefuzz._arrays import Layout, dtype_name
from shapefuzz._references import numbers, torch_rules
from shapefuzz._references.numbers import NoRule, Numbers
from shapefuzz._references.torch_rules import CONSTRUCTORS, MOVES, RULES


class BoundedTensor(torch.Tensor):
    """A tensor that has labels in place of values. Its views share those labels."""

    numbers: Numbers

    @staticmethod
    def __new__(cls, held: Numbers) -> "BoundedTensor":  # noqa: PYI034
        tensor: BoundedTensor = torch.Tensor._make_wrapper_subclass(
            cls, held.shape, held.strides, dtype=getattr(torch, held.dtype)
        )
        tensor.numbers = held
        return tensor

    def __repr__(self, **_: Any) -> str:  # type: ignore[override]
        return f"BoundedTensor({self.numbers.dtype}{list(self.numbers.shape)})"

    __torch_function__ = torch._C._disabled_torch_function_impl  # type: ignore[assignment]

    @classmethod
    def __torch_dispatch__(cls, func: Any, *args: Any) -> Any:
        raise NoRule(f"{func} outside the reference", "keep no tensor from one call to the next")


def _plain(value: Any) -> Any:
    """Returns an argument as the rules take it."""
    if isinstance(value, BoundedTensor):
        return value.numbers
    if isinstance(value, torch.Tensor):
        if not value.is_floating_point():
            return value.numpy()
        return numbers.of(value.detach().double().numpy()).copy_as(dtype_name(value))
    return [_plain(item) for item in value] if isinstance(value, list) else value


def _tensor(value: Any) -> Any:
    """Returns a rule's result as the reference takes it."""
    if isinstance(value, Numbers):
        return BoundedTensor(value)
    if isinstance(value, np.ndarray):
        return torch.from_numpy(value)
    return tuple(map(_tensor, value)) if isinstance(value, tuple) else value


def _tensors_in(args: Any) -> list[torch.Tensor]:
    found = [item for arg in args for item in (arg if isinstance(arg, list | tuple) else [arg])]
    return [item for item in found if isinstance(item, torch.Tensor)]


def _exact(value: Any) -> Any:
    """Returns an argument that is used as an index, with values in place of any labels."""
    if isinstance(value, BoundedTensor):
        return torch.from_numpy(numbers.values_of(value.numbers))
    return [_exact(item) for item in value] if isinstance(value, list) else value


def _move(func: Any, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
    """Runs the operator itself on the labels."""
    if func._overloadname in ("dtype", "reduce", "value_reduce"):
        raise NoRule(str(func))
    moved: list[Numbers] = []

    def labels_of(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [labels_of(item) for item in value]
        held = numbers.of(_plain(value))
        # A copy into a narrower tensor rounds.
        if moved and name not in ("cat", "stack") and isinstance(value, torch.Tensor):
            held = numbers.of(numbers.converted(held, moved[0].dtype))
        moved.append(held)
        return (
            torch.from_numpy(held.labels) if isinstance(value, torch.Tensor) else held.labels.item()
        )

    def given(argument: str, value: Any) -> Any:
        return labels_of(value) if argument in MOVES[name] else _exact(value)

    result = func(
        *(given(argument.name, value) for argument, value in zip(func._schema.arguments, args)),
        **{argument: given(argument, value) for argument, value in kwargs.items()},
    )
    dtype = numbers.common_dtype(moved) if name in ("cat", "stack") else moved[0].dtype
    if isinstance(result, torch.Tensor):
        return BoundedTensor(Numbers(result.numpy(), dtype))
    return [BoundedTensor(Numbers(part.numpy(), dtype)) for part in result]


def _construct(func: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    def stand_in(value: Any) -> Any:
        is_bounded = isinstance(value, BoundedTensor)
        return torch.empty(value.shape, dtype=value.dtype) if is_bounded else value

    result = func(*map(stand_in, args), **kwargs)
    if "empty" in func.__name__:
        result.zero_()
    return _tensor(_plain(result)) if result.is_floating_point() else result


@functools.cache
def _describe(func: Any) -> tuple[str, bool]:
    """Returns the operator's name without the _ of an in-place one, and whether it has that."""
    name = func.overloadpacket.__name__
    is_in_place = name.endswith("_") and not name.endswith("__")
    return name.removesuffix("_") if is_in_place else name, is_in_place


class _Bounding(TorchDispatchMode):  # type: ignore[no-untyped-call]
    def __init__(self, differentiates: bool) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._differentiates = differentiates

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        # PyTorch would otherwise import its compiler, which takes seconds.
        return False

    # The base class's versions also keep flags for PyTorch's compiler, which costs as much as an
    # operator does.
    def __enter__(self) -> None:
        torch._C._push_on_torch_dispatch_stack(self)

    def __exit__(self, *_: object) -> None:
        torch._C._pop_torch_dispatch_stack(None)

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        name, is_in_place = _describe(func)
        if name in CONSTRUCTORS:
            return _construct(func, args, kwargs)
        if not types and not any(x.is_floating_point() for x in _tensors_in(args)):
            # Work on integers is exact, but a float that comes of it needs a bound.
            result = func(*args, **kwargs)
            if not any(x.is_floating_point() for x in _tensors_in([result])):
                return result
        if func._schema.is_mutable and not is_in_place:
            raise NoRule(f"{func}, which writes to an argument")
        if is_in_place:
            return self._update(func, name, args, kwargs)
        result = self._compute(func, name, args, kwargs)
        if (
            self._differentiates
            and not torch.is_grad_enabled()
            and isinstance(result, BoundedTensor)
        ):
            if not torch._C._is_fwd_grad_enabled():
                raise NoRule("a custom autograd function's gradient", "write it out")
            return BoundedTensor(numbers.compute("detach", result.numbers))
        return result

    def _compute(self, func: Any, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
        if name == "detach":
            held = _plain(args[0])
            return BoundedTensor(numbers.compute("detach", held) if self._differentiates else held)
        accumulates = name == "index_put" and args[3:4] == (True,)
        if name in MOVES and not accumulates:
            return _move(func, name, args, kwargs)
        if (rule := torch_rules.accumulate if accumulates else RULES.get(name)) is not None:
            if name in ("index_put", "index_add", "scatter_add"):
                index = 1 if name == "index_put" else 2
                args = (*args[:index], _exact(args[index]), *args[index + 1 :])
            return _tensor(rule(*map(_plain, args), **{k: _plain(v) for k, v in kwargs.items()}))
        return self._decompose(func, args, kwargs)

    def _decompose(self, func: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if func.namespace == "prims":
            if func.overloadpacket.__name__ != "convert_element_type":
                raise NoRule(str(func))
            return _tensor(RULES["_to_copy"](_plain(args[0]), args[1]))
        try:
            with self:
                result = decomposition_table.get(func, func.decompose)(*args, **kwargs)
        except NoRule as inner:
            raise NoRule(str(func)) from inner
        if result is NotImplemented:
            raise NoRule(str(func))
        return result

    def _update(self, func: Any, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
        target = args[0]
        if not isinstance(target, BoundedTensor):
            if target.is_floating_point():
                raise NoRule(f"{func} on a tensor that was made outside the reference")
            return func(*map(_exact, args), **kwargs)
        if torch.Tag.inplace_view in func.tags:
            # The tensor's own shape changes too, as it would with no mode.
            target.numbers = _move(func, name, args, kwargs).numbers
            labels = torch.from_numpy(target.numbers.labels)
            with torch.utils._mode_utils.no_dispatch():
                torch._C._set_meta_in_tls_dispatch_include(True)
                try:
                    target.as_strided_(labels.shape, labels.stride())
                finally:
                    torch._C._set_meta_in_tls_dispatch_include(False)
            return target
        if name in MOVES and args[3:4] != (True,):
            _move(func, name, args, kwargs)
            return target
        packet = getattr(torch.ops.aten, name)
        plain = getattr(packet, func._overloadname, None) or packet.default
        target.numbers.labels[...] = numbers.of(
            _plain(self._compute(plain, name, args, kwargs))
        ).labels
        return target


bounding = functools.cache(_Bounding)


def input_of(layout: Layout) -> Any:
    return _tensor(numbers.input_of(layout))


def output_of(result: Any) -> Any:
    return _plain(result) if isinstance(result, torch.Tensor) else np.asarray(result)
