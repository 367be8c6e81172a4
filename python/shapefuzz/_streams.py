"""Stands in for the streams and events of torch.cuda.

Work from Python is done as soon as it is launched, so no wait does anything. Only the current
stream is followed, since an extension's launcher must use it.
"""

import contextlib
from collections.abc import Callable
from typing import Any, ClassVar

import torch
from typing_extensions import Self


class Waitable(contextlib.nullcontext[Any]):
    """Stands for an event, or for a context that changes nothing."""

    device = torch.device("cuda", 0)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def _nothing(self, *args: Any, **kwargs: Any) -> None:
        pass

    synchronize = wait_stream = wait_event = record = wait = _nothing


class Stream(Waitable):
    # All streams but the default one have this handle, which is zero until an extension is loaded.
    side_handle: ClassVar[Callable[[], int]] = int

    @property
    def cuda_stream(self) -> int:
        return 0 if self is DEFAULT else Stream.side_handle()

    def record_event(self, event: Any = None) -> Waitable:
        return Waitable()

    def __enter__(self) -> Self:
        _entered.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        _entered.pop()


class StreamContext:
    """Stands for torch.cuda.stream."""

    def __init__(self, stream: Stream | None) -> None:
        self._stream = stream

    def __enter__(self) -> None:
        _entered.append(self._stream or current())

    def __exit__(self, *error: object) -> None:
        _entered.pop()


DEFAULT = Stream()
_entered = [DEFAULT]


def current() -> Stream:
    return _entered[-1]


def make_current(stream: Stream | None) -> None:
    _entered[-1] = stream or current()
