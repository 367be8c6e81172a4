"""Calls a kernel on one case, and hands its results to the engine."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any, TypedDict

from shapefuzz import _engine
from shapefuzz._arrays import Arrays, Layout, dtype_name
from shapefuzz._kernels import Kernel, Parameters


class Case(TypedDict):
    """targets/python/bridge/description.hpp explains the fields."""

    inputs: dict[str, Layout | None]
    values: dict[str, Any]
    outputs: dict[str, Layout | None]
    over: dict[str, str]
    gradients: dict[str, str]
    seeds: dict[str, str]
    periods: dict[str, int]
    is_large: bool


def arguments_for(
    kernel: Kernel, what: str, parameters: Parameters, offered: Mapping[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    if missing := parameters.missing_from(offered):
        _engine.stop(
            f"{what} takes '{missing[0]}', which is not an input, attribute or symbol of its "
            f"signature. Those are: {', '.join(offered)}",
            _engine.Site(kernel.file, kernel.line, ""),
        )
    return parameters.pick(offered)


def named_results(
    returned: Any, names: list[str], over: Mapping[str, str]
) -> dict[str, Any] | None:
    """Pairs results with outputs' names. Returns None if there are too many or too few."""
    results = list(returned) if isinstance(returned, tuple | list) else [returned]
    if returned is None:
        results = []
    for wanted in (names, [name for name in names if name not in over]):
        if len(results) == len(wanted):
            return dict(zip(wanted, results))
    return None


class Caller:
    def __init__(
        self,
        kernel: Kernel,
        arrays: Arrays,
        device: Callable[[Case], AbstractContextManager[Any]],
    ) -> None:
        """`device` gives the context in which the user's code runs."""
        self._kernel = kernel
        self._parameters = Parameters(kernel.function)
        self._arrays = arrays
        self._device = device

    def run(self, case: Case) -> None:
        inputs = {
            name: layout and self._arrays.give(layout) for name, layout in case["inputs"].items()
        }
        try:
            if self._kernel.backward:
                self._run_both_passes(case, inputs)
            else:
                self._take(case, self._forward(case, inputs))
        except _engine.Leave:
            pass

    def as_user(
        self, case: Case, function: Callable[..., Any], /, *args: Any, **kwargs: Any
    ) -> Any:
        """Runs the user's code. Raises Leave if that refuses the case."""
        try:
            with self._device(case):
                return function(*args, **kwargs)
        except ImportError as error:
            # A package that is missing is no fault of the kernel.
            _engine.stop(_engine.one_line(error), _engine.site_of(error))
        except Exception as error:  # noqa: BLE001
            _engine.fail("rejected-valid", _engine.one_line(error), _engine.site_of(error))
        except SystemExit as error:
            _engine.fail("crash", f"exit({error.code!r}) was called", _engine.site_of(error))
        finally:
            self._arrays.finish()
        raise _engine.Leave

    def _forward(self, case: Case, inputs: dict[str, Any]) -> dict[str, Any]:
        offered = case["values"] | {n: x for n, x in inputs.items() if n not in case["seeds"]}
        args, kwargs = arguments_for(self._kernel, self._kernel.name, self._parameters, offered)
        returned = self.as_user(case, self._kernel.function, *args, **kwargs)
        names = [name for name in case["outputs"] if name not in case["gradients"]]
        results = named_results(returned, names, case["over"])
        if results is not None:
            results = {name: self._arrays.as_array(result) for name, result in results.items()}
        if results is None or any(result is None for result in results.values()):
            kinds = returned if isinstance(returned, tuple | list) else [returned]
            _engine.stop(
                f"{self._kernel.name} must return the {self._kernel.arrays} arrays "
                f"{', '.join(names)}, but returned: {', '.join(type(x).__name__ for x in kinds)}",
                _engine.Site(self._kernel.file, self._kernel.line, ""),
            )
        return results

    def _take(self, case: Case, results: dict[str, Any]) -> None:
        for name, result in results.items():
            layout = case["outputs"][name]
            # A case that is invalid has no right outputs.
            if layout is None:
                continue
            actual, expected = (dtype_name(result), list(result.shape)), (layout[1], layout[2])
            if actual != expected:
                _engine.fail(
                    "wrong-shape",
                    "the kernel gave {} as {}{}, expected {}{}".format(name, *actual, *expected),
                )
                raise _engine.Leave
            if not case["is_large"]:
                self._arrays.take(result, layout)
            elif (address := self._arrays.address_if_laid_out(result, layout)) is not None:
                _engine.functions["take_ends"](layout[0], address)
            else:
                _engine.give_up(f"it returns {name} as a view")

    def _run_both_passes(self, case: Case, inputs: dict[str, Any]) -> None:
        from shapefuzz import _autograd

        leaves = {
            name: inputs[of].requires_grad_()
            for name, of in case["gradients"].items()
            if inputs[of] is not None
        }
        results = self._forward(case, inputs)
        self._take(case, results)
        seeds = [(results[of], inputs[name]) for name, of in case["seeds"].items()]
        # A backward pass may reuse the memory of what it was given, so the inputs are judged as the
        # forward pass left them.
        judged = [
            one for name, one in case["inputs"].items() if one and name not in case["periods"]
        ]
        with _autograd.restoring(judged):
            gradients = self.as_user(case, _autograd.gradients, seeds, list(leaves.values()))
            for (name, leaf), gradient in zip(leaves.items(), gradients):
                if gradient is None and case["is_large"]:
                    _engine.give_up(f"autograd gave no {name}")
                if gradient is None:
                    _engine.note(
                        f"autograd gave no {name}; if none is needed, list the others in the "
                        "signature, as in: -> y backward(dy) -> dx, _"
                    )
                    gradient = leaf.new_zeros(leaf.shape)
                self._take(case, {name: gradient})
