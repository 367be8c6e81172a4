"""Calls the engine, which is a C++ library. targets/python/bridge has the other side."""

import ast
import contextlib
import ctypes
import functools
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from ctypes import c_bool, c_char_p, c_int, c_int64, c_void_p
from importlib.util import find_spec
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple, NoReturn

_RESULTS = ctypes.POINTER(c_int64)
_PROTOTYPES: dict[str, list[Any]] = {
    "serve": [None, c_void_p],
    "register": [None, c_char_p, c_char_p, c_char_p, c_int, c_char_p, c_bool, c_bool],
    "attach_simulator": [None, c_void_p],
    "stop": [None, c_char_p],
    "end": [None, c_char_p, c_char_p, c_char_p, c_int, c_char_p],
    "note": [None, c_char_p],
    "poison": [None, c_void_p, c_int64, c_char_p, c_int, c_char_p],
    "begin_compiling": [c_bool, c_int],
    "end_compiling": [None],
    "give_source": [None, c_char_p, c_char_p],
    "give_up": [None, c_char_p],
    "allocate": [c_void_p, c_int64],
    "fill": [None, c_void_p, c_int64, c_void_p, c_int64],
    "is_known": [c_bool, c_void_p, c_int64],
    "note_written": [None, c_void_p, c_int64, c_bool],
    "note_copied": [None, c_void_p, c_void_p, c_int64],
    "take_ends": [None, c_void_p, c_void_p],
    "load_triton": [c_void_p, c_char_p, c_char_p],
    "allow": [None, c_bool, c_char_p],
    "uses_addresses": [c_bool, c_void_p],
    "launch": [c_bool, c_void_p, c_void_p, c_void_p],
    "reference_error": [c_char_p],
    "unspecified": [None, c_char_p],
    "constants": [_RESULTS, c_void_p, c_int64],
    "elementwise": [_RESULTS, c_char_p, c_void_p, c_int],
    "apply": [_RESULTS, c_char_p, c_void_p, c_char_p],
    "test": [_RESULTS, c_char_p, c_void_p, c_void_p],
    "values": [_RESULTS, c_void_p, c_void_p],
    "set_output": [_RESULTS, c_char_p, c_void_p, c_bool],
}
functions: dict[str, Callable[..., Any]] = {}
# The program of targets/python/extension. A wheel has none.
builder = Path()

# A file whose name starts with one of these is not the code under test.
_MACHINERY = (
    "<",
    ast.__file__,
    contextlib.__file__,
    *(
        os.path.dirname(spec.origin) + os.sep
        for spec in map(find_spec, ("shapefuzz", "torch", "triton", "numpy"))
        if spec is not None and spec.origin is not None
    ),
)


class Leave(BaseException):
    """Unwinds the user's code once the engine knows how the call ends."""


class Site(NamedTuple):
    file: str
    line: int
    function: str


def load(library: str) -> None:
    global builder
    builder = Path(library).parents[2] / "bin/shapefuzz-extension"
    # The lock on the interpreter stays held, so that the engine may fork.
    loaded = ctypes.PyDLL(library)
    for name, (result, *arguments) in _PROTOTYPES.items():
        function = loaded[f"shapefuzz_python_{name}"]
        function.restype, function.argtypes = result, arguments
        functions[name] = function


def encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


@functools.cache
def is_users(file: str) -> bool:
    """Whether a file is the code under test, and not ours, Python's or a framework's."""
    return not file.startswith(_MACHINERY)


def site_of(error: BaseException | None = None) -> Site:
    """Returns the user's line at which the error was raised, or else the one that is running."""
    if error is not None:
        for raiser, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if is_users(raiser.f_code.co_filename):
                return Site(raiser.f_code.co_filename, line, raiser.f_code.co_name)
        return Site("", 0, "")
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and not is_users(frame.f_code.co_filename):
        frame = frame.f_back
    if frame is None:
        return Site("", 0, "")
    return Site(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)


def stop(why: str, site: Site | None = None) -> NoReturn:
    """Ends the run with exit status 2, for trouble that is not a fault of the kernel."""
    functions["stop"](encoded(f"{site.file}:{site.line}: {why}" if site and site.line else why))
    raise AssertionError("the engine ends the process")


def give_up(why: str) -> NoReturn:
    """Ends the process, and with it a stretched case that cannot be run. That is no finding."""
    functions["give_up"](encoded(why))
    raise AssertionError("the engine ends the process")


def fail(kind: str, message: str, site: Site | None = None) -> None:
    """Says that the call has failed. Only the first failure counts."""
    file, line, function = site or ("", 0, "")
    functions["end"](kind.encode(), encoded(message), os.fsencode(file), line, encoded(function))


def note(remark: str) -> None:
    """Adds a remark to the message of any failure in this call."""
    functions["note"](encoded(remark))


def poison(address: int, size: int) -> None:
    """Fills memory that the running line has allocated, so that a use of it shows."""
    file, line, function = site_of()
    functions["poison"](address, size, os.fsencode(file), line, encoded(function))


@contextlib.contextmanager
def compiling(cost: int = 1) -> Iterator[None]:
    """Stops the clock for hangs. Raises Leave if the search cannot afford to compile now.

    The cost is 1 for a Triton kernel.
    """
    if not functions["begin_compiling"](cost):
        raise Leave
    try:
        yield
    finally:
        functions["end_compiling"]()


def one_line(error: BaseException) -> str:
    """Describes an exception briefly. Of a chain that is raised `from`, the first cause is kept."""
    while error.__cause__ is not None:
        error = error.__cause__
    # Triton's errors put lines of source before their message.
    message = getattr(error, "error_message", None) or str(error)
    return f"{type(error).__name__}: {' '.join(message.split())[:300]}".removesuffix(": ")
