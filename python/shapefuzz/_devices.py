"""Sets up the device that kernels on "cuda" run on: a simulated one, or a real GPU."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.util import find_spec
from typing import Any

from shapefuzz import _dynamo, _engine
from shapefuzz._arrays import Arrays, NumpyArrays
from shapefuzz._calls import Case
from shapefuzz._kernels import Kernel

HAS_TORCH = find_spec("torch") is not None
HAS_TRITON = HAS_TORCH and find_spec("triton") is not None

# A test's own use of Triton's interpreter would bypass every check.
os.environ["TRITON_INTERPRET"] = "0"
# The simulator's tl.dot keeps all of an f32's bits, and this makes a real GPU's do the same.
os.environ.setdefault("TRITON_F32_DEFAULT", "ieee")

if HAS_TORCH:
    import torch

    from shapefuzz import _cuda, _large, _tensors
if HAS_TRITON:
    from shapefuzz import _autotune, _triton


class Devices:
    def __init__(self, mode: str) -> None:
        """The mode is "sim", "nvcc", "gpu", or "none" if no kernel is on "cuda"."""
        self._last_kernel: Kernel | None = None
        self._has_gpu = mode == "gpu"
        self._simulates = mode in ("sim", "nvcc") and HAS_TORCH
        if HAS_TORCH:
            torch.autograd.set_multithreading_enabled(False)
        if self._simulates:
            _cuda.route_custom_operators()
        if HAS_TRITON and mode != "none":
            _autotune.take_over()
        if HAS_TRITON and self._simulates:
            _triton.simulate()

    def for_imports(self) -> AbstractContextManager[Any]:
        """A module may ask about the GPU, or make tensors on it, as it is imported."""
        return self._entering("cuda")

    def has_misled(self, kernels: list[Kernel]) -> bool:
        """Whether modules were told of a GPU, although none of their kernels will have it."""
        return self._simulates and _cuda.was_asked and all(one.device == "cpu" for one in kernels)

    def autotune_configs(self) -> int:
        return _autotune.most_configs if HAS_TRITON else 0

    def finish_loading(self, kernels: list[Kernel]) -> None:
        _dynamo.import_if_needed()
        _dynamo.watch()
        if HAS_TRITON and self._simulates and any(one.device == "cuda" for one in kernels):
            _triton.warm_up()

    def arrays_for(self, kernel: Kernel) -> Arrays:
        if kernel.arrays == "numpy":
            return NumpyArrays()
        if self._has_gpu and kernel.device == "cuda":
            return _tensors.GpuArrays()
        return _tensors.TorchArrays()

    def for_call(self, kernel: Kernel, case: Case) -> AbstractContextManager[Any]:
        _dynamo.watch()
        if HAS_TRITON:
            _autotune.chosen = case["values"].get("autotune", 0)
        if HAS_TRITON and kernel is not self._last_kernel:
            self._last_kernel = kernel
            races = _engine.encoded("\n".join(kernel.allow_races))
            _engine.functions["allow"](kernel.masked_zeros, races)
        if case["is_large"] and kernel.arrays == "torch":
            return self._entering_large(kernel.device, case)
        return self._entering(kernel.device)

    def for_reference(self, kernel: Kernel) -> AbstractContextManager[Any]:
        """A reference runs on the CPU, even if it names the GPU."""
        return _cuda.Device() if kernel.device == "cuda" else nullcontext()

    def end_call(self) -> None:
        if self._simulates:
            _cuda.Device.addressed.clear()

    @contextmanager
    def _entering_large(self, device: str, case: Case) -> Iterator[None]:
        # An input that is also an output may have changed by the time that it is copied.
        periods = {
            layout[0]: case["periods"].get(name, 0)
            for name, layout in case["inputs"].items()
            if layout is not None and name not in case["over"].values()
        }
        # This is the last case of its process.
        _cuda.PROPERTIES.multi_processor_count = _cuda.MULTIPROCESSORS_IN_A_LARGE_CASE
        with self._entering(device), _large.running(device == "cuda", periods):
            yield

    def _entering(self, device: str) -> AbstractContextManager[Any]:
        if not self._simulates:
            return nullcontext()
        _cuda.simulate(device == "cuda")
        return _cuda.Device() if device == "cuda" else nullcontext()
