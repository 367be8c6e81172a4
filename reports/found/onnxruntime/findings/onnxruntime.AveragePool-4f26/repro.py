# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: AveragePool(kernel_shape=[3, 3], strides=[2, 2], ceil_mode=1, count_include_pad=1, auto_pad=NOTSET), opset=11
# wrong-value: y[0, 0, 0, 0] is 0.11111111, expected 0.25  7.5e-08; 1 of 1 is wrong

import sys

import numpy as np
import onnxruntime as ort
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.capi import onnxruntime_pybind11_state as errors


def run(in0):
    nodes = [helper.make_node("AveragePool", ["in0"], ["out0"], kernel_shape=[3, 3], strides=[2, 2], ceil_mode=1, count_include_pad=1, auto_pad="NOTSET")]
    inputs = [helper.make_tensor_value_info("in0", TensorProto.FLOAT, None)]
    outputs = [helper.make_tensor_value_info("out0", TensorProto.FLOAT, None)]
    graph = helper.make_graph(nodes, "graph", inputs, outputs)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)], ir_version=10)
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    session = ort.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    return session.run(None, {"in0": in0})


def fault(*what):
    print("FAULT", *what)
    sys.exit(3)


def check(actual, expected, tolerance):
    actual = np.asarray(actual)
    if actual.shape != expected.shape:
        fault("wrong-shape:", actual.shape, "should be", expected.shape)
    right = (actual == expected) | ((actual != actual) & (expected != expected))
    if tolerance is not None:
        with np.errstate(invalid="ignore"):
            error = abs(actual.astype(np.float64) - expected)
        right = right | (error <= tolerance) | np.isinf(tolerance)
    if not np.all(right):
        fault("wrong-value:", actual[~right], "should be", expected[~right])


in0 = np.array([1, 0, 0, 0], np.float32).reshape([1, 1, 2, 2])  # x
try:
    outputs = run(in0)
except (errors.Fail, errors.InvalidArgument, errors.InvalidGraph, errors.RuntimeException) as error:
    fault("rejected-valid:", error)
expected = np.full([1, 1, 1, 1], 0.25, np.float32)
check(outputs[0], expected, 8.99e-08)
print("no fault")
