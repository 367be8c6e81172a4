"""Usage: write_onnx_cases.py FOLDER

Writes the onnx package's cases of single operators as test folders, which it no longer ships.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx.backend.test.case.node import collect_testcases


def write_tensors(folder: Path, role: str, tensors: list[object]) -> None:
    for index, tensor in enumerate(tensors):
        if not isinstance(tensor, onnx.TensorProto):
            tensor = onnx.numpy_helper.from_array(np.asarray(tensor))
        onnx.save_tensor(tensor, folder / f"{role}_{index}.pb")


for case in collect_testcases():
    graph = case.model.graph
    has_only_tensors = all(
        each.type.HasField("tensor_type") for each in (*graph.input, *graph.output)
    )
    if len(graph.node) != 1 or not has_only_tensors:
        continue
    for index, (inputs, outputs) in enumerate(case.data_sets):
        data_set = Path(sys.argv[1], case.name, f"test_data_set_{index}")
        data_set.mkdir(parents=True)
        write_tensors(data_set, "input", inputs)
        write_tensors(data_set, "output", outputs)
        onnx.save_model(case.model, data_set.parent / "model.onnx")
