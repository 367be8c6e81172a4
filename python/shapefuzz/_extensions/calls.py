"""Calls an extension's functions and operators on true CUDA tensors.

In Python a simulated CUDA tensor is the CPU's. cudasim/torch/from_python.cpp makes a true one on
the same bytes for each call, and brings the results back.
"""

import ctypes
import functools
import importlib.machinery
import importlib.util
from collections.abc import Callable
from types import BuiltinFunctionType, ModuleType
from typing import Any

import torch

from shapefuzz import _cuda, _engine, _streams


def _mapped(value: Any, convert: Callable[[Any], Any]) -> Any:
    """Applies `convert` to everything in nested lists, tuples and dicts."""
    if type(value) in (list, tuple):
        return type(value)(_mapped(item, convert) for item in value)
    if type(value) is dict:
        return {key: _mapped(item, convert) for key, item in value.items()}
    return convert(value)


def _tensors_in(value: Any) -> list[torch.Tensor]:
    leaves: list[Any] = []
    _mapped(value, leaves.append)
    return [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]


def _poison() -> int:
    pattern = ctypes.c_uint16(0xFFFF)
    _engine.poison(ctypes.addressof(pattern), ctypes.sizeof(pattern))
    return pattern.value


class _WithoutBackward(torch.autograd.Function):
    """Stands for the graph that autograd has recorded inside an extension."""

    @staticmethod
    def forward(context: Any, result: torch.Tensor, *inputs: torch.Tensor) -> torch.Tensor:
        return result.view_as(result)

    @staticmethod
    def backward(context: Any, *gradients: Any) -> Any:
        _engine.stop("a backward pass that is recorded inside an extension is not simulated")


class _Call:
    def __init__(self, arguments: Any) -> None:
        given = [one for one in _tensors_in(arguments) if not _cuda.is_on_host(one)]
        self._addressed = list(_cuda.Device.addressed)
        self._given = list({id(one): one for one in given + self._addressed}.values())
        with torch.no_grad():
            self._on_device = torch.ops.shapefuzz.to_device([one.detach() for one in self._given])
        self._by_id = {id(host): one for host, one in zip(self._given, self._on_device)}
        for host, one in zip(self._given, self._on_device):
            if host.requires_grad:
                one.requires_grad_()
        torch.ops.shapefuzz.begin_call(self._on_device, _streams.current().cuda_stream)

    def argument(self, value: Any) -> Any:
        if type(value) is not int:
            return self._by_id.get(id(value), value)
        # An address from data_ptr() must become the device's too.
        for host in self._addressed:
            storage = host.untyped_storage()
            if 0 <= value - storage.data_ptr() < storage.nbytes():
                return value + self._by_id[id(host)].data_ptr() - host.data_ptr()
        return value

    def results(self, returned: Any) -> Any:
        new = [one for one in _tensors_in(returned) if one.is_cuda]
        tensors = [one.detach() for one in self._on_device + new]
        torch.ops.shapefuzz.end_call(tensors)
        back = torch.ops.shapefuzz.to_host(tensors, _poison())
        by_id = {id(one): host for one, host in zip(new, back[len(self._given) :])}
        for one in new:
            if one.grad_fn is not None:
                by_id[id(one)] = _WithoutBackward.apply(by_id[id(one)], *self._given)
        for host, one, now in zip(self._given, self._on_device, back):
            by_id[id(one)] = host
            # The launcher may have resized it.
            if not host.is_set_to(now):
                host.data = now

        def result(value: Any) -> Any:
            is_hosts = isinstance(value, torch.Tensor) and not value.is_cuda
            return _cuda.marked_as_host(value) if is_hosts else by_id.get(id(value), value)

        return _mapped(returned, result)


def _on_device(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if not _cuda.is_simulating:
            return function(*args, **kwargs)
        with torch._C.DisableTorchFunction():
            this = _Call((args, kwargs))
            args, kwargs = _mapped((args, kwargs), this.argument)
            return this.results(function(*args, **kwargs))

    return call


def _wrap_members(owner: ModuleType | type) -> None:
    for name, member in list(vars(owner).items()):
        if isinstance(member, BuiltinFunctionType) or type(member).__name__ == "instancemethod":
            setattr(owner, name, _on_device(member))
        elif isinstance(member, staticmethod):
            setattr(owner, name, staticmethod(_on_device(member.__func__)))
        elif isinstance(member, ModuleType) or type(member).__name__ == "pybind11_type":
            _wrap_members(member)


def import_extension(name: str, library: str, is_python_module: bool) -> Any:
    """Returns what torch.utils.cpp_extension.load does."""
    _streams.Stream.side_handle = torch.ops.shapefuzz.side_stream
    known = set(torch._C._dispatch_get_registrations_for_dispatch_key("CUDA"))
    known_at_all = set(torch._C._dispatch_get_all_op_names())
    result: Any = library
    if is_python_module:
        loader = importlib.machinery.ExtensionFileLoader(name, library)
        result = importlib.util.module_from_spec(
            importlib.machinery.ModuleSpec(name, loader, origin=library)
        )
        loader.exec_module(result)
        _wrap_members(result)
    else:
        ctypes.CDLL(library)
    added = set(torch._C._dispatch_get_registrations_for_dispatch_key("CUDA")) - known
    for operator in added | (set(torch._C._dispatch_get_all_op_names()) - known_at_all):
        space, _, rest = operator.partition("::")
        packet_name, _, overload = rest.partition(".")
        packet = getattr(getattr(torch.ops, space), packet_name)
        for function in (packet, getattr(packet, overload or "default")):
            _cuda.REPLACED[function] = _on_device(function)
    return result
