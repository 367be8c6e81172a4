"""The process in which Python kernels run. shapefuzz starts it:

python -m shapefuzz._worker LIBRARY sim|nvcc|gpu|none FILE...
"""

import contextlib
import ctypes
import faulthandler
import functools
import gc
import importlib.metadata
import inspect
import json
import os
import platform
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from shapefuzz import _engine, _kernels, _reproducer
from shapefuzz._calls import Caller
from shapefuzz._extensions import Extensions
from shapefuzz._imports import import_file
from shapefuzz._references import run_reference

_OnCase = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_char_p)
_OnEvent = ctypes.CFUNCTYPE(None)
_DECODER = json.JSONDecoder()


def _stopping_on_errors(function: Callable[..., None]) -> Callable[..., None]:
    """ctypes would print an exception and go on, and the call would seem to have passed."""

    def guarded(*args: Any) -> None:
        try:
            function(*args)
        except BaseException:  # noqa: BLE001
            _engine.stop(f"the Python worker failed:\n{traceback.format_exc(limit=-6)}")

    return guarded


def _case_from(description: bytes) -> Any:
    # This skips the search for spaces and an encoding, which is a third of json.loads on a small case.
    return _DECODER.raw_decode(description.decode())[0]


def _versions(kernel: _kernels.Kernel) -> str:
    """Names Python's version, and that of each package that the kernel's file takes a name from."""
    names = {"torch", "triton", "numpy"}
    for value in list(getattr(kernel.function, "__globals__", {}).values()):
        if inspect.ismodule(value) or inspect.isclass(value) or inspect.isfunction(value):
            names.add(str(getattr(value, "__module__", value.__name__)).partition(".")[0])
    versions = [f"Python {platform.python_version()}"]
    for name in sorted(names & sys.modules.keys() - sys.stdlib_module_names - {"shapefuzz"}):
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            version = vars(sys.modules[name]).get("__version__") or importlib.metadata.version(name)
            versions.append(f"{name} {version}")
    return ", ".join(versions)


class Worker:
    def __init__(self, library: str, mode: str, files: list[str]) -> None:
        self._library, self._mode, self._files = library, mode, files
        self._kernels = _kernels.declared

    def serve(self) -> None:
        _engine.load(self._library)
        # The engine raises this signal as it dies, to have the Python line.
        faulthandler.register(signal.SIGUSR2, all_threads=False)
        on_case = (self._run, self._run_reference, self._write_call)
        callbacks: list[Any] = [
            _OnEvent(_stopping_on_errors(self._load)),
            *(_OnCase(_stopping_on_errors(function)) for function in on_case),
            ctypes.pythonapi.PyOS_BeforeFork,
            ctypes.pythonapi.PyOS_AfterFork_Parent,
            ctypes.pythonapi.PyOS_AfterFork_Child,
        ]
        addresses = [ctypes.cast(callback, ctypes.c_void_p) for callback in callbacks]
        _engine.functions["serve"]((ctypes.c_void_p * len(addresses))(*addresses))

    def _import(self, file: str) -> None:
        try:
            with self._devices.for_imports():
                import_file(Path(file))
        except BaseException as error:  # noqa: BLE001
            site = _engine.site_of(error)
            why = "".join(traceback.format_exception_only(error)).strip()
            _engine.stop(f"{why}\n  as {file} was imported by {sys.executable}", site)

    def _load(self) -> None:
        extensions = Extensions(self._library, self._mode, self._files)
        extensions.start()
        # This imports PyTorch.
        from shapefuzz._devices import Devices

        self._devices = Devices(self._mode)
        for file in self._files:
            self._import(file)
        extensions.finish_imports(any(kernel.device == "cuda" for kernel in self._kernels))
        if not extensions.are_simulated and self._devices.has_misled(self._kernels):
            arguments = ["-m", "shapefuzz._worker", self._library, "none", *self._files]
            os.execv(sys.executable, [sys.executable, *arguments])
        for kernel in self._kernels:
            self._register(kernel)
        self._devices.finish_loading(self._kernels)
        # A collection would touch every object, and so copy every page of a forked worker.
        gc.freeze()

    def _register(self, kernel: _kernels.Kernel) -> None:
        site = _engine.Site(kernel.file, kernel.line, "")
        if kernel.arrays == "torch" and "torch" not in sys.modules:
            _engine.stop(
                f'{sys.executable} has no PyTorch; install it, or pass arrays="numpy"', site
            )
        if not kernel.name.isidentifier():
            _engine.stop("a kernel is named after its function, so write it with def", site)
        _engine.functions["register"](
            _engine.encoded(kernel.name),
            _engine.encoded(kernel.full_signature(self._devices.autotune_configs())),
            os.fsencode(kernel.file),
            kernel.line,
            _versions(kernel).encode(),
            kernel.device == "cuda",
            kernel.reference is not None,
        )

    @functools.cache  # noqa: B019
    def _caller(self, number: int) -> Caller:
        kernel = self._kernels[number]
        return Caller(
            kernel,
            self._devices.arrays_for(kernel),
            functools.partial(self._devices.for_call, kernel),
        )

    def _run(self, number: int, description: bytes) -> None:
        self._caller(number).run(_case_from(description))
        self._devices.end_call()

    def _run_reference(self, number: int, description: bytes) -> None:
        kernel = self._kernels[number]
        run_reference(kernel, _case_from(description), self._devices.for_reference(kernel))

    def _write_call(self, number: int, description: bytes) -> None:
        heading, body = _reproducer.source_of(self._kernels[number], _case_from(description))
        _engine.functions["give_source"](_engine.encoded(heading), _engine.encoded(body))


if __name__ == "__main__":
    Worker(sys.argv[1], sys.argv[2], sys.argv[3:]).serve()
