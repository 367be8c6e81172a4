"""Tells the engine when torch.compile is compiling, so that the time is no hang and is rationed."""

import contextlib
import importlib
import sys
from typing import Any

from shapefuzz import _engine

# One of Inductor's compilations takes as long as this many of Triton's.
_COST = 12
_is_watching = False


def import_if_needed() -> None:
    """A custom operator imports the compiler when it is first called, which every fork would do."""
    operators = getattr(sys.modules.get("torch._library.custom_ops"), "OPDEFS", {})
    if any(
        _engine.is_users(one._init_fn.__code__.co_filename)
        for one in operators.values()
        if hasattr(one._init_fn, "__code__")
    ):
        importlib.import_module("torch._dynamo")


def watch() -> None:
    """Does nothing until the user's code has imported the compiler, which takes seconds."""
    global _is_watching
    if _is_watching or "torch._dynamo" not in sys.modules:
        return
    _is_watching = True
    from torch._dynamo import config, convert_frame
    from torch._dynamo.callback import callback_handler

    # Past these limits, PyTorch would run the eager function, and the test would check nothing.
    config.recompile_limit = config.accumulated_recompile_limit = sys.maxsize
    compile_frame = convert_frame._compile

    def timed(*args: object, **kwargs: object) -> object:
        with _engine.compiling(_COST):
            return compile_frame(*args, **kwargs)  # type: ignore[arg-type]

    setattr(convert_frame, "_compile", timed)  # noqa: B010

    # A backward pass is compiled when it is first run, outside any frame.
    clock = contextlib.ExitStack()

    def begin(event: Any) -> None:
        if event.callback_trigger.name == "LAZY_BACKWARD":
            clock.enter_context(_engine.compiling(0))

    callback_handler.register_start_callback(begin)
    callback_handler.register_end_callback(lambda event: clock.close())
