"""Runs one operator of ONNX Runtime on the CPU, and has the formulas that references share."""

import functools
import importlib
import os

import numpy as np
from onnx import helper, numpy_helper

import shapefuzz

# ONNX Runtime's wheels send telemetry unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
ort = importlib.import_module("onnxruntime")
ort.disable_telemetry_events()
ort.set_default_logger_severity(4)

kernel = functools.partial(shapefuzz.kernel, arrays="numpy")


def run(op, inputs, outputs=1, constants=(), domain="com.microsoft", **attributes):
    """An input of None is left out. `constants` has the positions of the model's weights."""
    names = ["" if x is None else f"x{i}" for i, x in enumerate(inputs)]
    while not names[-1]:
        names.pop()
    fed = {name: np.asarray(x, order="C") for name, x in zip(names, inputs) if name}
    weights = [
        numpy_helper.from_array(fed.pop(f"x{i}"), f"x{i}") for i in constants if f"x{i}" in fed
    ]
    results = [f"y{i}" for i in range(outputs)]
    graph = helper.make_graph(
        [helper.make_node(op, names, results, domain=domain, **attributes)],
        op,
        [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in fed.items()
        ],
        [helper.make_empty_tensor_value_info(name) for name in results],
        weights,
    )
    opsets = [helper.make_opsetid("", 26), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=12)
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return session.run(None, fed)


def plus(x, bias):
    return x if bias is None else x + bias


def sigmoid(x):
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def softmax(x, axis=-1):
    powers = np.exp(x - x.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def rotated(x, cos, sin, interleaved):
    """Rotates as many of the leading channels as there are angles for."""
    half = cos.shape[-1]
    first = slice(0, 2 * half, 2) if interleaved else slice(0, half)
    second = slice(1, 2 * half, 2) if interleaved else slice(half, 2 * half)
    y = x.copy()
    y[..., first] = x[..., first] * cos - x[..., second] * sin
    y[..., second] = x[..., second] * cos + x[..., first] * sin
    return y
