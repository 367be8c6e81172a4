"""Runs one ONNX operator in ONNX Runtime, on the CPU."""

import importlib
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

# ONNX Runtime's wheels send telemetry unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
onnx = importlib.import_module("onnx")
ort = importlib.import_module("onnxruntime")
ort.disable_telemetry_events()
ort.set_default_logger_severity(4)


def run(
    op: str,
    opset: int,
    inputs: Sequence[Any],
    outputs: int = 1,
    rest: str = "fed",
    **attributes: Any,
) -> Any:
    """Leaves out whatever is None. With rest="constant", only the first input is fed."""
    helper = onnx.helper
    names = ["" if x is None else f"x{i}" for i, x in enumerate(inputs)]
    while not names[-1]:
        names.pop()
    fed = {name: np.asarray(x, order="C") for name, x in zip(names, inputs) if name}
    constants = list(fed)[1:] if rest == "constant" else []
    weights = [onnx.numpy_helper.from_array(fed.pop(name), name) for name in constants]
    results = [f"y{i}" for i in range(outputs)]
    graph = helper.make_graph(
        [helper.make_node(op, names, results, **attributes)],
        op,
        [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in fed.items()
        ],
        [helper.make_empty_tensor_value_info(name) for name in results],
        weights,
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10)
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    session = ort.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return session.run(None, fed)
