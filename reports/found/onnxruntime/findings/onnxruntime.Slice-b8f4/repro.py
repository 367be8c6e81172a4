# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Slice
# wrong-shape: the kernel gave y the shape [1], expected [0]

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2, in4):
    nodes = [helper.make_node("Slice", ["in0", "in1", "in2", "", "in4"], ["out0"])]
    return load(nodes, declare(in0="FLOAT", in1="INT64", in2="INT64", in4="INT64"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1, "in2": in2, "in4": in4})


in0 = np.full([1], 0, np.float32)  # data
in1 = np.full([1], 0, np.int64)  # starts
in2 = np.full([1], 9223372036854775807, np.int64)  # ends
in4 = np.full([1], -1, np.int64)  # steps
outputs = must_accept(REFUSALS, run, in0, in1, in2, in4)
check(outputs[0], np.zeros([0], np.float32), None)
