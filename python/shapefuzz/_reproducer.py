"""Writes the inputs and the call of a reproducer. The engine adds the kernel and the checks."""

import ctypes
import math
from typing import Any

from shapefuzz._arrays import Layout, NumpyArrays, extent_of
from shapefuzz._calls import Case
from shapefuzz._kernels import Kernel, Parameters

_TORCH_VIEW = """

def view(values, strides, offset, extent):
    storage = values.new_empty([offset + extent])
    storage[: 1 << 25] = nan if values.is_floating_point() else 1
    return storage.as_strided(values.shape, strides, offset).copy_(values)
"""
_NUMPY_VIEW = """

def view(values, strides, offset, extent):
    storage = np.zeros(offset + extent, values.dtype)
    storage[: 1 << 25] = 1
    steps = [stride * values.itemsize for stride in strides]
    result = np.ndarray(values.shape, values.dtype, storage, offset * values.itemsize, steps)
    result[...] = values
    return result
"""
_PIN_CONFIG = """triton.runtime.Autotuner.prune_configs = (
    lambda self, kwargs, prune=triton.runtime.Autotuner.prune_configs: [
        (configs := list(prune(self, kwargs)))[{} % len(configs)]
    ]
)
"""
# The engine aligns a tensor with no offset to at least this many bytes.
_ALIGNMENT = 16


_REPEAT = """

def repeated(values, count):
    return {}[:count]
"""
_MAX_PATTERN = 16


def _array_of(kernel: Kernel, layout: Layout) -> Any:
    if kernel.arrays == "numpy":
        return NumpyArrays().give(layout)
    from shapefuzz._tensors import host_tensor

    return host_tensor(layout)


def _repeating_text(kernel: Kernel, layout: Layout, period: int) -> str:
    """Writes a tensor whose first `period` elements repeat, and may themselves repeat a few."""
    address, dtype, shape, _ = layout
    size = _array_of(kernel, layout).itemsize
    data = ctypes.string_at(address, period * size)
    count = next((n for n in range(1, _MAX_PATTERN) if data.startswith(data[n * size :])), period)
    text = _tensor_text(kernel, (address, dtype, [count], [1]))
    return f"repeated(repeated({text}, {period}), {math.prod(shape)}).reshape({shape})"


def _tensor_text(kernel: Kernel, layout: Layout) -> str:
    address, dtype, shape, strides = layout
    values = _array_of(kernel, layout)
    numbers = [repr(number) for number in values.flatten().tolist()]
    is_uniform = len(numbers) > 1 and len(set(numbers)) == 1
    listed = f"[{numbers[0]}] * {len(numbers)}" if is_uniform else f"[{', '.join(numbers)}]"
    if kernel.arrays == "numpy":
        is_dense = values.flags.c_contiguous
        text = f"np.array({listed}, {dtype!r})"
    else:
        is_dense = values.is_contiguous()
        text = f"torch.tensor({listed}, dtype=torch.{dtype}, device={kernel.device!r})"
    if len(shape) != 1:
        text += f".reshape({shape})"
    offset = address % _ALIGNMENT // values.itemsize
    if is_dense and offset == 0:
        return text
    return f"view({text}, {strides}, {offset}, {extent_of(shape, strides)})"


class _Text(str):
    """Source code, which is written as it is."""

    def __repr__(self) -> str:
        return str(self)


def _body(kernel: Kernel, case: Case) -> str:
    given = {name: layout for name, layout in case["inputs"].items() if layout is not None}
    leaves = [f"inputs[{name!r}]" for name in case["gradients"].values() if name in given]
    lines = [f"{leaf}.requires_grad_()" for leaf in leaves]

    offered: dict[str, Any] = case["values"] | {
        name: _Text(f"inputs[{name!r}]") if name in given else None
        for name in case["inputs"]
        if name not in case["seeds"]
    }
    args, kwargs = Parameters(kernel.function).pick(offered)
    arguments = [*map(repr, args), *(f"{name}={value!r}" for name, value in kwargs.items())]
    lines += [
        f"outputs = tested({', '.join(arguments)})",
        "outputs = list(outputs) if isinstance(outputs, (tuple, list)) else [outputs]",
    ]
    names = list(case["outputs"])
    if case["over"]:
        lines.append(f"if len(outputs) < {len(names)} or outputs[0] is None:")
        lines += [
            f"    outputs.insert({names.index(y)}, inputs[{x!r}])" for y, x in case["over"].items()
        ]
    if leaves:
        seeds = ", ".join(f"({names.index(y)}, {name!r})" for name, y in case["seeds"].items())
        lines += [
            f"seeds = [(outputs[y], inputs[dy]) for y, dy in [{seeds}] if outputs[y].requires_grad]",
            "outputs = [output.detach().clone() for output in outputs]",
            "torch.autograd.backward(*zip(*seeds))",
            f"for x in {[name if name in given else None for name in case['gradients'].values()]}:",
            "    x = inputs[x] if x else outputs[0].new_empty(0)",
            "    outputs.append(torch.zeros_like(x) if x.grad is None else x.grad)",
        ]
    return "\n".join(lines) + "\n"


def source_of(kernel: Kernel, case: Case) -> tuple[str, str]:
    """Returns the lines that make `inputs`, and those that call the kernel to make `outputs`."""
    inputs = ""
    for name, layout in case["inputs"].items():
        if layout is not None:
            period = case["periods"].get(name)
            text = (
                _repeating_text(kernel, layout, period) if period else _tensor_text(kernel, layout)
            )
            inputs += f"    {name!r}: {text},\n"
    is_numpy = kernel.arrays == "numpy"
    imports = "from math import inf, nan\n"
    imports += "import numpy as np\n" if is_numpy else "import torch\n"
    helpers = ""
    if "autotune" in case["values"]:
        imports += "import triton\n"
        helpers += _PIN_CONFIG.format(case["values"]["autotune"])
    if ": view(" in inputs:
        helpers += (_NUMPY_VIEW if is_numpy else _TORCH_VIEW) + "\n"
    if case["periods"]:
        copies = "-(-count // len(values))"
        repeat = f"np.tile(values, {copies})" if is_numpy else f"values.repeat({copies})"
        helpers += _REPEAT.format(repeat) + "\n"
    return f"{imports}{helpers}\ninputs = {{\n{inputs}}}\n", _body(kernel, case)
