"""Builds the CUDA extensions that a test loads with torch.utils.cpp_extension, for the simulator.

An extension needs ASan, which must be in a process from its start, and the simulated device of
cudasim/torch, which must be there before PyTorch is imported. Both would slow down other tests. So
a worker that meets an extension starts again with them, and leaves a note to do so at once next
time.
"""

import ctypes
import fcntl
import hashlib
import importlib.abc
import importlib.machinery
import importlib.util
import inspect
import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from shapefuzz import _engine

_LOADER = "torch.utils.cpp_extension"
# Tells a worker that has started again where the simulated device is, and what its environment was.
_HANDOVER = "SHAPEFUZZ_EXTENSION_WORKER"
# As _cuda.CAPABILITY, which cannot be imported before PyTorch is.
_DEFAULT_ARCHITECTURE = "sm_89"


def _torch_libraries() -> Path:
    spec = importlib.util.find_spec("torch")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).with_name("lib")


def _architecture_flags(given: list[str]) -> list[str]:
    """Follows PyTorch: the flags decide, or else TORCH_CUDA_ARCH_LIST, or else the GPU."""
    if any(re.match("--?(arch|gpu-architecture|gencode|generate-code)", flag) for flag in given):
        return []
    listed = re.findall(r"(\d+)\.(\da?)", os.environ.get("TORCH_CUDA_ARCH_LIST", ""))
    names = [f"sm_{major}{minor}" for major, minor in listed] or [_DEFAULT_ARCHITECTURE]
    return [f"-gencode=arch={name.replace('sm', 'compute')},code={name}" for name in names]


def _words(flags: list[str] | None) -> list[str]:
    """PyTorch gives its flags to a shell, so one may hold several words."""
    return [word for flag in flags or [] for word in shlex.split(flag)]


class Extensions(importlib.abc.MetaPathFinder):
    def __init__(self, library: str, mode: str, files: list[str]) -> None:
        """The arguments are the worker's own."""
        self._library, self._mode, self._files = Path(library), mode, files
        self._tool = _engine.builder
        cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
        name = hashlib.sha256(os.fsencode("\0".join(files))).hexdigest()[:16]
        self._note = cache / "shapefuzz/loads-extensions" / name
        self._device: ctypes.CDLL | None = None
        self._loaded: dict[str, Any] = {}
        self._is_importing = True

    @property
    def are_simulated(self) -> bool:
        return self._device is not None

    def start(self) -> None:
        """Call this before PyTorch is imported."""
        if self._mode not in ("sim", "nvcc"):
            return
        sys.meta_path.insert(0, self)
        if (handover := os.environ.pop(_HANDOVER, None)) is not None:
            self._load_device(**json.loads(handover))
        elif self._note.exists() and self._tool.exists() and importlib.util.find_spec("torch"):
            self._start_again()

    def finish_imports(self, has_cuda_kernels: bool) -> None:
        """A forked worker cannot start again, so this is the last moment to do so."""
        self._is_importing = False
        may_load_later = has_cuda_kernels and self._tool.exists() and self._has_users_of_loader()
        if may_load_later and self._device is None and self._mode in ("sim", "nvcc"):
            self._start_again()
        if self._loaded or may_load_later:
            return
        if self._device is not None:
            self._note.unlink(missing_ok=True)
        if self._mode == "nvcc":
            _engine.stop("--compiler nvcc needs a .cu file, and these tests load no extension")

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        """Replaces PyTorch's builder as it is imported, which takes too long to do unasked."""
        if name != _LOADER:
            return None
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module

        def execute_and_replace(module: Any) -> None:
            execute(module)
            original = module._jit_compile
            module._jit_compile = lambda *args, **kwargs: self._load(original, *args, **kwargs)

        spec.loader.exec_module = execute_and_replace
        return spec

    def _has_users_of_loader(self) -> bool:
        loader: Any = sys.modules.get(_LOADER)
        if loader is None:
            return False
        ways = {id(loader), id(loader.load), id(loader.load_inline)}
        return any(
            _engine.is_users(file) and not ways.isdisjoint(map(id, vars(module).values()))
            for module in list(sys.modules.values())
            if type(module) is ModuleType
            and (file := vars(module).get("__file__"))
            and "-packages/" not in file
        )

    def _run_tool(self, *arguments: str) -> str:
        """Runs targets/python/extension, and leaves the note."""
        if not self._tool.exists():
            _engine.stop(
                "a CUDA extension needs the CUDA simulator, which the wheel lacks. Use shapefuzz "
                "from a checkout or a package, or pass --device gpu",
                _engine.site_of(),
            )
        self._note.parent.mkdir(parents=True, exist_ok=True)
        with _engine.compiling(0), self._note.open("a") as lock:
            # Other workers wait, and then find the result in the cache.
            fcntl.flock(lock, fcntl.LOCK_EX)
            command = [str(self._tool), str(_torch_libraries()), *arguments]
            done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode != 0:
            lines = os.fsdecode(done.stderr).splitlines()
            why = "\n".join(line for line in lines if not line.startswith("Still working"))
            _engine.stop(why, _engine.site_of())
        return os.fsdecode(done.stdout)

    def _start_again(self) -> NoReturn:
        device, runtime = map(Path, self._run_tool().split("\n"))
        library = self._library.with_name("libshapefuzz_python_address.so")
        # LD_PRELOAD splits at spaces, so it gets only names. The engine's library goes first, since
        # it replaces some of the runtime's functions.
        folders = [str(library.parent), str(runtime.parent), os.environ.get("LD_LIBRARY_PATH", "")]
        settings = {
            "LD_PRELOAD": f"{library.name} {runtime.name}",
            "LD_LIBRARY_PATH": ":".join(filter(None, folders)),
            "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0:alloc_dealloc_mismatch=0",
            "UBSAN_OPTIONS": "",
        }
        before = {name: os.environ.get(name) for name in settings}
        settings[_HANDOVER] = json.dumps({"device": str(device), "environment": before})
        arguments = ["-m", "shapefuzz._worker", str(library), self._mode, *self._files]
        os.execve(sys.executable, [sys.executable, *arguments], os.environ | settings)

    def _load_device(self, device: str, environment: dict[str, str | None]) -> None:
        for name, value in environment.items():
            os.environ.pop(name) if value is None else os.environ.update({name: value})
        ctypes.CDLL(str(_torch_libraries() / "libtorch_global_deps.so"), ctypes.RTLD_GLOBAL)
        self._device = ctypes.CDLL(device)
        self._device.cudasim_device.restype = ctypes.c_void_p
        _engine.functions["attach_simulator"](self._device.cudasim_device())

    def _load(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        """Does what `load` and `load_inline` have in common."""
        asked = inspect.signature(original).bind(*args, **kwargs).arguments
        has_cuda = any(str(file).endswith(".cu") for file in asked["sources"])
        if not has_cuda or asked["is_standalone"]:
            with _engine.compiling(0):
                return original(*args, **kwargs)
        if self._device is None and self._is_importing:
            self._start_again()
        if self._device is None:
            why = "load this extension once as the test file is imported, and not only in a call"
            _engine.stop(why, _engine.site_of())
        build = json.dumps(self._describe_build(asked))
        key = build + "".join(Path(file).read_bytes().hex() for file in asked["sources"])
        if key not in self._loaded:
            from shapefuzz._extensions.calls import import_extension

            self._device.shapefuzz_torch_take_over()
            library = self._run_tool(build)
            self._loaded[key] = import_extension(asked["name"], library, asked["is_python_module"])
        return self._loaded[key]

    def _describe_build(self, asked: dict[str, Any]) -> dict[str, Any]:
        """Returns what targets/python/extension/main.cpp takes."""
        for_cuda = _words(asked["extra_cuda_cflags"])
        for_cuda = sys.modules[_LOADER].COMMON_NVCC_FLAGS + _architecture_flags(for_cuda) + for_cuda
        for_host = _words(asked["extra_cflags"])
        flags = [
            f"-DTORCH_EXTENSION_NAME={asked['name']}",
            "-DTORCH_API_INCLUDE_EXTENSION_H",
            *(f"-I{os.path.abspath(folder)}" for folder in asked["extra_include_paths"] or []),
            *("-isystem", sysconfig.get_path("include", scheme="posix_prefix")),
            *_words(asked["extra_ldflags"]),
            "-ltorch_python",
        ]
        sources = {
            os.path.abspath(file): for_cuda if str(file).endswith(".cu") else for_host
            for file in asked["sources"]
        }
        return {"sources": sources, "flags": flags, "prefers_nvcc": self._mode == "nvcc"}
