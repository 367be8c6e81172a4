"""Has Triton compile each kernel only as far as TTIR, and runs that in the engine's simulator."""

import dataclasses
import hashlib
from array import array
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

import torch
import triton
import triton.compiler
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.runtime.cache import get_cache_manager

from shapefuzz import _cuda, _engine

_ARCHITECTURE = 10 * _cuda.CAPABILITY[0] + _cuda.CAPABILITY[1]
_TARGET = GPUTarget("cuda", _ARCHITECTURE, _cuda.PROPERTIES.warp_size)
_MAX_WARPS = 32


class _Driver:
    """Answers what Triton and wrappers ask about the GPU."""

    utils = SimpleNamespace(
        get_device_properties=lambda device: {
            "max_shared_mem": _cuda.PROPERTIES.shared_memory_per_block_optin,
            "max_num_regs": _cuda.PROPERTIES.regs_per_multiprocessor,
            "multiprocessor_count": _cuda.PROPERTIES.multi_processor_count,
            "warpSize": _cuda.PROPERTIES.warp_size,
        }
    )

    def is_active(self) -> bool:
        return True

    def get_current_target(self) -> Any:
        return _TARGET

    def get_current_device(self) -> int:
        return 0

    def set_current_device(self, device: int) -> None:
        pass

    def get_current_stream(self, device: int | None = None) -> int:
        return 0

    def get_device_capability(self, device: int | None = None) -> tuple[int, int]:
        return _cuda.CAPABILITY

    def get_active_torch_device(self) -> torch.device:
        return _cuda.CUDA

    def get_device_interface(self) -> Any:
        return torch.cuda

    def get_benchmarker(self) -> Any:
        return lambda call, quantiles=(), **_: [0.0] * len(quantiles or [0])


def _generic_ttir(source: Any, backend: Any, options: Any) -> str:
    context = ir.context()
    ir.load_dialects(context)
    backend.load_dialects(context)
    codegen = backend.get_codegen_implementation(options)
    module = source.make_ir(_TARGET, options, codegen, backend.get_module_map(), context)
    backend.make_ttir(module, {}, options, _ARCHITECTURE)
    # Triton has no switch for MLIR's generic form, but MLIR uses that for any module that is not
    # valid. A public function with no body makes it so.
    builder = ir.builder(context)
    nothing = builder.get_function_ty([], [])
    module.push_back(builder.get_or_insert_function(module, "no_body", nothing, "public", False))
    return str(module.str())


def _cached_ttir(key: str, source: Any, backend: Any, options: Any) -> str:
    cache = get_cache_manager(hashlib.sha256(_engine.encoded(key)).hexdigest())
    if (path := cache.get_file("generic.ttir")) is not None:
        with open(path) as stored:
            return stored.read()
    text = _generic_ttir(source, backend, options)
    cache.put(text, "generic.ttir", binary=False)
    return text


# The text and the engine's handle of each kernel that has been loaded, by its key.
_kernels: dict[str, tuple[str, int]] = {}


def _load(source: Any, backend: Any, options: Any) -> tuple[str, int]:
    # Only later stages use which arguments are multiples of 16, and how loops are pipelined. So
    # kernels that differ only in those are compiled once.
    source.attrs = {}
    options = dataclasses.replace(options, num_stages=1)
    # Triton's own hash leaves out the file, whose name the IR holds.
    file = source.fn.fn.__code__.co_filename
    key = f"shapefuzz {triton.__version__} {file} {source.hash()} {source.fn.cache_key} {options}"
    if key not in _kernels:
        with _engine.compiling():
            text = _cached_ttir(key, source, backend, options)
            builder = bytes(_engine.builder)
            _kernels[key] = text, _engine.functions["load_triton"](_engine.encoded(text), builder)
    return _kernels[key]


class _Arguments:
    """Lays out a launch's arguments as targets/python/bridge/triton.cpp reads them."""

    def __init__(self) -> None:
        self.tensor_count = 0
        self.tensors: list[int] = []
        self.integers: list[int] = []
        self.reals = array("d", [])

    def add_all(self, types: Iterable[Any], values: Iterable[Any]) -> None:
        for kind, value in zip(types, values):
            if kind == "constexpr":
                continue
            if isinstance(kind, tuple):
                self.add_all(kind, value)
            elif kind[0] == "*":
                self.add_tensor(value)
            elif kind[0] in "iu":
                self.integers.append((int(value) + (1 << 63)) % (1 << 64) - (1 << 63))
            elif kind.startswith("tensordesc"):
                self.add_tensor(value.base)
                sizes = [*value.shape, *value.strides]
                flags = [value.padding == "nan"] + [False] * hasattr(value, "round_f32_to_tf32")
                self.integers += [*sizes, *flags, *sizes]
            else:
                self.reals.append(value)

    def add_tensor(self, value: Any) -> None:
        # triton.reinterpret wraps a tensor.
        tensor = getattr(value, "base", value)
        if not isinstance(tensor, torch.Tensor):
            _engine.stop("a pointer that is not a tensor is not simulated", _engine.site_of())
        self.tensor_count += 1
        self.tensors += (tensor.data_ptr(), tensor.element_size(), tensor.ndim)
        self.tensors += (*tensor.shape, *tensor.stride())

    def add_allocations(self, tensors: Iterable[torch.Tensor]) -> None:
        storages = [tensor.untyped_storage() for tensor in tensors]
        for address, size in {one.data_ptr(): one.nbytes() for one in storages}.items():
            self.tensor_count += 1
            self.tensors += (address, 1, 1, size, 1)


class _SimulatedKernel:
    """Takes the place of Triton's CompiledKernel."""

    function = packed_metadata = None
    n_regs, n_spills = 32, 0

    def __init__(self, source: Any, target: Any = None, options: Any = None, **_: Any) -> None:
        if getattr(source, "ext", None) != "ttir":
            _engine.stop("only kernels in Triton's own language are simulated", _engine.site_of())
        backend = triton.compiler.make_backend(_TARGET)
        # `debug` keeps tl.device_assert. The simulator has its own check for overflows.
        chosen = dataclasses.replace(
            backend.parse_options(dict(options or {})), debug=True, sanitize_overflow=False
        )
        text, self._loaded = _load(source, backend, chosen)
        self._uses_addresses = _engine.functions["uses_addresses"](self._loaded)
        self._types = list(source.signature.values())
        self.name, self.src, self.asm = source.name, source, {"ttir": text}
        # A wrapper may divide by the shared memory to find how many programs fit.
        self.metadata = SimpleNamespace(**vars(chosen), name=self.name, shared=1024, target=_TARGET)

    def _init_handles(self) -> None:
        pass

    def launch_metadata(self, *args: Any) -> None:
        pass

    def run(self, x: int, y: int, z: int, *rest: Any) -> None:
        if (warps := self.metadata.num_warps) > _MAX_WARPS:
            raise triton.OutOfResources(32 * warps, 32 * _MAX_WARPS, "threads")
        arguments = _Arguments()
        # Six values that only a real launcher needs come before the kernel's own.
        arguments.add_all(self._types, rest[6:])
        if self._uses_addresses:
            arguments.add_allocations(_cuda.Device.addressed)
        words = array(
            "q", [x, y, z, warps, arguments.tensor_count, *arguments.tensors, *arguments.integers]
        )
        reals = arguments.reals.buffer_info()[0]
        if not _engine.functions["launch"](self._loaded, words.buffer_info()[0], reals):
            raise _engine.Leave

    def __getitem__(self, grid: tuple[int, ...]) -> Any:
        x, y, z = (*grid, 1, 1)[:3]
        return lambda *args, stream=None: self.run(x, y, z, *[None] * 6, *args)


@triton.jit
def _warm_up(x):  # type: ignore[no-untyped-def]
    triton.language.store(x, triton.language.sum(triton.language.arange(0, 2)))


def simulate() -> None:
    triton.knobs.runtime.interpret = False
    triton.knobs.language.default_fp_fusion = False
    triton.runtime.driver.set_active(_Driver())
    triton.backends.backends["nvidia"].driver.is_active = staticmethod(lambda: _cuda.is_simulating)
    triton.compiler.compile = triton.compile = _SimulatedKernel
    run = triton.JITFunction.run

    def run_on_plain_tensors(*args: Any, **kwargs: Any) -> Any:
        # Triton asks much of each tensor, and nothing that the simulated device changes.
        with torch._C.DisableTorchFunction():
            return run(*args, **kwargs)

    triton.JITFunction.run = run_on_plain_tensors


def warm_up() -> None:
    """Does the first compilation's imports now, so that no forked worker has to."""
    backend = triton.compiler.make_backend(_TARGET)
    source = triton.compiler.ASTSource(_warm_up, {"x": "*i32"})
    _generic_ttir(source, backend, backend.parse_options({}))
