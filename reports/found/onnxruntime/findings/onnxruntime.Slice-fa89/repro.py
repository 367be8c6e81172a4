# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Slice, shapes=declared
# wrong-shape: shape inference gave y the shape [1, 0], expected [0, 0]

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check_shape, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load, numpy_helper


def run(in0, in1, in2, in4):
    nodes = [helper.make_node("Slice", ["in0", "in1", "in2", "", "in4"], ["out0"])]
    constants = [
        numpy_helper.from_array(in1, "in1"),
        numpy_helper.from_array(in2, "in2"),
        numpy_helper.from_array(in4, "in4"),
    ]
    return [output.shape for output in load(nodes, declare(in0=("FLOAT", [0, 0])), declare(out0="FLOAT"), constants).get_outputs()]


in0 = np.zeros([0, 0], np.float32)  # data
in1 = np.array([-1, 0], np.int64)  # starts
in2 = np.full([2], 0, np.int64)  # ends
in4 = np.array([-1, 1], np.int64)  # steps
outputs = must_accept(REFUSALS, run, in0, in1, in2, in4)
check_shape(outputs[0], [0, 0])
