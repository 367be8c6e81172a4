"""Runs a reference that is written in PyTorch or NumPy on bounded numbers, in place of floats."""

import functools
import math
from contextlib import AbstractContextManager
from typing import Any

from shapefuzz import _engine
from shapefuzz._calls import arguments_for, named_results
from shapefuzz._kernels import Kernel, Parameters
from shapefuzz._references import numbers


@functools.cache
def _prepared(kernel: Kernel) -> tuple[Any, Parameters]:
    """Returns the module for the kernel's kind of arrays, and the reference's parameters."""
    assert kernel.reference is not None
    if kernel.arrays == "numpy":
        from shapefuzz._references import numpy_arrays

        return numpy_arrays, Parameters(kernel.reference)
    from shapefuzz._references import torch_tensors

    return torch_tensors, Parameters(kernel.reference)


def run_reference(
    kernel: Kernel, case: dict[str, Any], device: AbstractContextManager[Any]
) -> None:
    assert kernel.reference is not None
    kind, parameters = _prepared(kernel)
    where = _engine.Site(kernel.file, kernel.line, "")
    inputs = {name: layout and kind.input_of(layout) for name, layout in case["inputs"].items()}
    args, kwargs = arguments_for(kernel, "the reference", parameters, case["values"] | inputs)
    try:
        with kind.bounding(case["differentiates"]), device:
            returned = kernel.reference(*args, **kwargs)
        results = named_results(returned, list(case["outputs"]), case["over"])
        if results is None:
            _engine.stop(f"the reference must return {', '.join(case['outputs'])}", where)
        for name, (_, dtype, shape, _) in case["outputs"].items():
            result = kind.output_of(
                results[name] if name in results else inputs[case["over"][name]]
            )
            if list(result.shape) != shape:
                _engine.stop(
                    f"the reference gives {name} the shape {list(result.shape)}, and the signature "
                    f"gives it {shape}. An output has the first input's type and shape, unless "
                    f"they are written, as in -> {name}: f32[rows]",
                    where,
                )
            numbers.set_output(name, dtype, result)
    except _engine.Leave:
        pass
    except numbers.NoRule as error:
        _engine.stop(str(error), _engine.site_of(error))
    except Exception as error:  # noqa: BLE001
        # PyTorch and NumPy refuse much that is empty, such as the maximum of nothing.
        if not any(layout and math.prod(layout[2]) == 0 for layout in case["inputs"].values()):
            site = _engine.site_of(error)
            sizes = ", ".join(f"{name} = {value}" for name, value in case["values"].items())
            _engine.stop(f"the reference raised {_engine.one_line(error)}, with {sizes}", site)
        _engine.functions["unspecified"](b"the reference refuses an empty input")
