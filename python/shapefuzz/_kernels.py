"""Records the kernels that a file declares."""

import inspect
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class Parameters:
    """The names that a function takes from a case."""

    def __init__(self, function: Callable[..., Any]) -> None:
        # A PyTorch module passes its arguments on to `forward`.
        all_of_them = inspect.signature(getattr(function, "forward", function)).parameters.values()
        self._takes_all = any(one.kind is one.VAR_KEYWORD for one in all_of_them)
        self._named = [
            one for one in all_of_them if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)
        ]
        self._positional = [one.name for one in self._named if one.kind is one.POSITIONAL_ONLY]

    def missing_from(self, offered: Mapping[str, Any]) -> list[str]:
        return [p.name for p in self._named if p.name not in offered and p.default is p.empty]

    def pick(self, offered: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        if self._takes_all:
            keywords = dict(offered)
        else:
            keywords = {one.name: offered[one.name] for one in self._named if one.name in offered}
        return [keywords.pop(name) for name in self._positional if name in keywords], keywords


@dataclass(frozen=True)
class Kernel:
    function: Callable[..., Any]
    signature: str
    device: str
    arrays: str
    reference: Callable[..., Any] | None
    backward: bool
    masked_zeros: bool
    allow_races: Sequence[str]
    # Where it is declared.
    file: str
    line: int

    @property
    def name(self) -> str:
        return self.function.__name__

    def full_signature(self, autotune_configs: int) -> str:
        """Adds the words that say, to the engine, what a Python kernel is like."""
        text = f"{self.signature} with views{', autograd' if self.backward else ''}"
        if self.device == "cuda" and autotune_configs > 1:
            text += " varying autotune=" + "|".join(map(str, range(autotune_configs)))
        return text


declared: list[Kernel] = []


def kernel(
    signature: str,
    *,
    device: Literal["cpu", "cuda"] = "cpu",
    arrays: Literal["torch", "numpy"] = "torch",
    reference: Callable[..., Any] | None = None,
    backward: bool = False,
    masked_zeros: bool = False,
    allow_races: Sequence[str] = (),
) -> Callable[[F], F]:
    """Declares a function as a kernel to fuzz, and returns it unchanged.

    The function takes, by name, whichever of the signature's inputs, attributes and symbols it
    wants, and returns the outputs in order. An exception is a refusal.

    Args:
        signature: What the kernel computes, and which inputs it promises to handle.
        device: Where its tensors are. "cuda" is simulated, unless a real GPU is asked for.
        arrays: Whether it gets PyTorch's tensors or NumPy's arrays.
        reference: The same operator in plain PyTorch or NumPy, in place of a built-in one. It is
            called as the function is, and the error bounds are derived from it.
        backward: Whether to check the gradients that autograd gets from the function too.
        masked_zeros: Whether Triton's masked loads with no `other` give 0, as on today's GPUs.
        allow_races: Where Triton kernels may race, each as "FILE:LINE" or as a whole "FILE".
    """
    if not isinstance(signature, str):
        raise TypeError('write a signature, as in @shapefuzz.kernel("Neg(x: f32[n]) -> y")')
    if device not in ("cpu", "cuda"):
        raise ValueError(f'device must be "cpu" or "cuda", and not {device!r}')
    if arrays not in ("torch", "numpy"):
        raise ValueError(f'arrays must be "torch" or "numpy", and not {arrays!r}')
    if arrays == "numpy" and (backward or device == "cuda"):
        raise ValueError('NumPy has no autograd and no "cuda", so those need arrays="torch"')
    if reference is not None and not callable(reference):
        raise TypeError("reference must be a function")
    if (masked_zeros or allow_races) and device != "cuda":
        raise ValueError('masked_zeros and allow_races are for Triton, and need device="cuda"')
    if isinstance(allow_races, str) or not all(
        re.fullmatch(r".+\.py(:\d+)?", one) for one in allow_races
    ):
        raise ValueError('allow_races is a list, as in ["kernels.py:12", "scan.py"]')
    caller = sys._getframe(1)
    file, line = caller.f_code.co_filename, caller.f_lineno

    def declare(function: F) -> F:
        options = (reference, backward, masked_zeros, allow_races)
        declared.append(Kernel(function, signature, device, arrays, *options, file, line))
        return function

    return declare
