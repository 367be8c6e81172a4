"""Loads the one-operator models of ONNX Runtime's reproducers."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

# Imported by name, so that this file's types can be checked without the libraries.
ort = import_module("onnxruntime")
errors = import_module("onnxruntime.capi.onnxruntime_pybind11_state")
onnx = import_module("onnx")
helper, numpy_helper, TensorProto = onnx.helper, onnx.numpy_helper, onnx.TensorProto

REFUSALS = (errors.Fail, errors.InvalidArgument, errors.InvalidGraph, errors.RuntimeException)


def declare(**tensors: Any) -> list[Any]:
    """Declares each tensor by its type, as in0="FLOAT", or with a shape, as in0=("FLOAT", [2])."""
    declarations = []
    for name, tensor in tensors.items():
        dtype, shape = (tensor, None) if isinstance(tensor, str) else tensor
        declarations.append(helper.make_tensor_value_info(name, getattr(TensorProto, dtype), shape))
    return declarations


def load(
    nodes: Sequence[Any],
    inputs: Sequence[Any],
    outputs: Sequence[Any],
    constants: Sequence[Any] = (),
    opset: int = 23,
    optimization: str = "ORT_DISABLE_ALL",
    threads: int = 1,
) -> Any:
    """Gives an InferenceSession for the graph, on the CPU provider."""
    graph = helper.make_graph(nodes, "graph", inputs, outputs, constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10)
    options = ort.SessionOptions()
    options.graph_optimization_level = getattr(ort.GraphOptimizationLevel, optimization)
    options.intra_op_num_threads = threads
    options.enable_cpu_mem_arena = False
    return ort.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
