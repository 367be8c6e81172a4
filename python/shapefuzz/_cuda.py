"""Presents the CPU's tensors as a GPU's, so that an unmodified wrapper runs with no GPU.

Every tensor stays on the CPU. While `Device` is entered, each says that it is on cuda:0, and a
request for that device gets the CPU. Memory that is allocated unset is poisoned.
"""

import contextlib
import functools
import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._device import _device_constructors

from shapefuzz import _engine, _large, _streams

CUDA, CPU = torch.device("cuda", 0), torch.device("cpu")

# The simulated GPU is an sm_89, the first to have fp8. It has few multiprocessors, so that a
# persistent kernel takes several turns of its loop on a small case.
CAPABILITY = (8, 9)
PROPERTIES = SimpleNamespace(
    name="NVIDIA sm_89, simulated",
    major=CAPABILITY[0],
    minor=CAPABILITY[1],
    multi_processor_count=4,
    total_memory=24 << 30,
    warp_size=32,
    max_threads_per_multi_processor=1536,
    regs_per_multiprocessor=65536,
    shared_memory_per_block=48 << 10,
    shared_memory_per_block_optin=99 << 10,
    shared_memory_per_multiprocessor=100 << 10,
    L2_cache_size=48 << 20,
)
# With this many, a few programs of a persistent kernel can be run over billions of elements.
MULTIPROCESSORS_IN_A_LARGE_CASE = 128

_T = torch.Tensor
_ALLOCATORS = {
    torch.empty, torch.empty_like, torch.empty_strided, torch.empty_permuted,
    _T.new_empty, _T.new_empty_strided,
}  # fmt: skip
_CONSTRUCTORS = _device_constructors()


def is_on_host(tensor: torch.Tensor) -> bool:
    return "_shapefuzz_on_host" in tensor.__dict__


def marked_as_host(tensor: torch.Tensor) -> torch.Tensor:
    tensor.__dict__["_shapefuzz_on_host"] = True
    return tensor


def _names_device(value: Any) -> bool:
    return isinstance(value, str | torch.device) or type(value) is int


def _to(tensor: torch.Tensor, *args: Any, **kwargs: Any) -> torch.Tensor:
    """Does Tensor.to. A tensor that changes its device is copied, as it would be."""
    wants_host = is_on_host(tensor)
    if args and _names_device(args[0]):
        wants_host, args = _is_cpu(args[0]), (CPU, *args[1:])
    elif args and isinstance(args[0], torch.Tensor):
        wants_host = is_on_host(args[0])
    elif kwargs.get("device") is not None:
        wants_host, kwargs["device"] = _is_cpu(kwargs["device"]), CPU
    result = tensor.to(*args, **kwargs)
    if result is tensor and wants_host != is_on_host(tensor):
        result = tensor.clone()
    return marked_as_host(result) if wants_host else result


def _is_cpu(device: Any) -> bool:
    return not isinstance(device, int) and torch.device(device).type == "cpu"


def _data_ptr(tensor: torch.Tensor) -> int:
    Device.addressed.append(tensor)
    return tensor.data_ptr()


def _backward(tensor: torch.Tensor, gradient: Any = None, **options: Any) -> None:
    """Does Tensor.backward, which would run its passes with the device switched off."""
    gradient = torch.ones_like(tensor) if gradient is None else gradient
    creates = bool(options.get("create_graph"))
    keeps = bool(options.get("retain_graph")) or creates
    given = options.get("inputs")
    inputs = (given,) if isinstance(given, torch.Tensor) else tuple(given or ())
    with Device():
        torch.autograd.Variable._execution_engine.run_backward(
            (tensor,), (gradient,), keeps, creates, inputs, True, True
        )


def _with_out_dtype(product: Callable[..., Any]) -> Callable[..., Any]:
    """Only a GPU has products whose `out_dtype` is wider than their operands. These widen first."""

    def run(*args: Any, out_dtype: torch.dtype | None = None, **kwargs: Any) -> Any:
        if args and isinstance(args[-1], torch.dtype):
            args, out_dtype = args[:-1], args[-1]
        if out_dtype is not None:
            args = tuple(operand.to(out_dtype) for operand in args)
        return product(*args, **kwargs)

    return run


def _getter(name: str) -> Any:
    return getattr(_T, name).__get__


# What stands for each of PyTorch's functions, and for the operators of extensions.
REPLACED: dict[Any, Callable[..., Any]] = {
    _getter("device"): lambda tensor: CPU if is_on_host(tensor) else CUDA,
    _getter("is_cuda"): lambda tensor: not is_on_host(tensor),
    _getter("is_cpu"): is_on_host,
    _T.get_device: lambda tensor: -1 if is_on_host(tensor) else 0,
    _T.to: _to,
    _T.cuda: lambda tensor, *_, **__: _to(tensor, CUDA),
    _T.type_as: _to,
    _T.cpu: lambda tensor, **_: _to(tensor, CPU),
    _T.pin_memory: lambda tensor: tensor,
    _T.record_stream: lambda tensor, stream: None,
    _T.data_ptr: _data_ptr,
    _T.backward: _backward,
    **{one: _with_out_dtype(one) for one in (torch.mm, torch.bmm, torch.addmm, torch.baddbmm)},
}


class Device(TorchFunctionMode):
    # The tensors whose addresses this call has taken. A kernel may reach them through integers.
    addressed: list[torch.Tensor] = []  # noqa: RUF012

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        super().__exit__(kind, error, trace)  # type: ignore[no-untyped-call]
        if isinstance(error, Exception) and _NO_GPU.search(str(error)):
            _engine.stop(
                f"this needs a real GPU: {_engine.one_line(error)}", _engine.site_of(error)
            )

    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        if (replacement := REPLACED.get(func)) is not None:
            return replacement(*args, **kwargs)
        device = kwargs.get("device")
        if device is None and func not in _CONSTRUCTORS and func not in _ALLOCATORS:
            return func(*args, **kwargs)
        if func is torch.device or (device is not None and str(device) == "meta"):
            return func(*args, **kwargs)
        kwargs.pop("pin_memory", None)
        result = func(*args, **kwargs | {"device": CPU})
        if func in _ALLOCATORS and result.numel() > 0:
            _engine.poison(result.data_ptr(), result.untyped_storage().nbytes())
        if device is None and not any(isinstance(argument, _T) for argument in args):
            device = torch.utils._device.CURRENT_DEVICE or CPU
        return marked_as_host(result) if device is not None and _is_cpu(device) else result


def _answering_with(find: Callable[[], Any]) -> Callable[..., Any]:
    def answer(*args: Any, **kwargs: Any) -> Any:
        global was_asked
        was_asked = True
        return find()

    return answer


def _answering(value: Any) -> Callable[..., Any]:
    return _answering_with(lambda: value)


def _refuse() -> None:
    _engine.stop("this use of torch.cuda is not simulated", _engine.site_of())


def _contexts(*names: str) -> dict[str, Any]:
    return {name: type(name, (_streams.Waitable,), {}) for name in names}


def _set_autocast(*args: Any) -> None:
    if args == ("cuda", True):
        _engine.stop("autocast on cuda is not simulated", _engine.site_of())
    _REAL[torch]["set_autocast_enabled"](*args)


def _common_functions() -> dict[str, Any]:
    """Makes them anew, since PyTorch's compiler insists that no two names share an object."""
    return {
        "is_available": _answering(True),
        "device_count": _answering(1),
        "current_stream": _answering_with(_streams.current),
        "set_stream": lambda stream: _streams.make_current(stream),
        **{name: _answering(None) for name in ("synchronize", "empty_cache")},
    }


# What each module's names stand for while the GPU is simulated.
_SIMULATED: dict[Any, dict[str, Any]] = {
    torch.cuda: {
        **_common_functions(),
        **_contexts("Event", "device", "device_of", "_DeviceGuard"),
        "Stream": _streams.Stream,
        "stream": _streams.StreamContext,
        "current_device": _answering(0),
        "set_device": _answering(None),
        "default_stream": _answering(_streams.DEFAULT),
        "get_device_capability": _answering(CAPABILITY),
        "get_device_name": _answering(PROPERTIES.name),
        "get_device_properties": _answering(PROPERTIES),
        "is_bf16_supported": _answering(True),
        "is_current_stream_capturing": _answering(False),
        "mem_get_info": _answering((PROPERTIES.total_memory,) * 2),
        "_lazy_init": _refuse,
    },
    torch.accelerator: {
        **_common_functions(),
        **_contexts("device_index"),
        "current_accelerator": _answering(torch.device("cuda")),
        "current_device_index": _answering(0),
        "set_device_index": _answering(None),
    },
    torch: {"set_autocast_enabled": _set_autocast},
}
_REAL: dict[Any, dict[str, Any]] = {
    module: {name: getattr(module, name, None) for name in names}
    for module, names in _SIMULATED.items()
}
# PyTorch has no class for the errors that say that it lacks a GPU, only these words.
_NO_GPU = re.compile(
    "compiled with CUDA|NVIDIA driver|ATen_cuda|'CUDA' backend|accelerator device|support for cuda|"
    "Could not run 'aten::.*'CPU' backend"
)
_register: Any = torch.library.Library.impl

is_simulating = False
# Whether any code has asked about the GPU.
was_asked = False


def simulate(is_wanted: bool) -> None:
    """Makes torch.cuda describe the simulated GPU, or be itself again."""
    global is_simulating
    if is_wanted != is_simulating:
        for module, names in (_SIMULATED if is_wanted else _REAL).items():
            vars(module).update(names)
    is_simulating = is_wanted


def route_custom_operators() -> None:
    """Makes a custom operator on simulated tensors run the function that it has for CUDA."""
    by_operator: dict[tuple[str, str], dict[str, Callable[..., Any]]] = {}

    def on_device(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        # PyTorch switches the mode off as it calls an operator.
        with Device() if is_simulating else contextlib.nullcontext(), _large.resumed():
            return function(*args, **kwargs)

    def run(functions: dict[str, Callable[..., Any]], *args: Any, **kwargs: Any) -> Any:
        key = "CUDA" if is_simulating else "CPU"
        if key not in functions:
            raise NotImplementedError(f"the operator has no function for {key}")
        return on_device(functions[key], *args, **kwargs)

    def register(
        library: Any, name: Any, function: Any, dispatch_key: str = "", **options: Any
    ) -> Any:
        key = dispatch_key or library.dispatch_key
        is_plain = library.ns not in ("aten", "prims") and not options.get("with_keyset")
        if is_plain and key in ("CPU", "CUDA"):
            functions = by_operator.setdefault((library.ns, str(name)), {})
            is_first, functions[key] = not functions, function
            if not is_first:
                return None
            function, dispatch_key = functools.partial(run, functions), "CPU"
        elif is_plain and key in ("", "CompositeExplicitAutograd", "CompositeImplicitAutograd"):
            function = functools.partial(on_device, function)
        return _register(library, name, function, dispatch_key, **options)

    setattr(torch.library.Library, "impl", register)  # noqa: B010
