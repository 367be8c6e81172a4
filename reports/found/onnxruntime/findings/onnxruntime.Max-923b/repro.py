# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Max
# wrong-value: y[0] is 0, expected 3000000000; 1 of 2 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2):
    nodes = [helper.make_node("Max", ["in0", "in1", "in2"], ["out0"])]
    return load(nodes, declare(in0="INT64", in1="INT64", in2="INT64"), declare(out0="INT64")).run(None, {"in0": in0, "in1": in1, "in2": in2})


in0 = np.full([], 0, np.int64)  # data_0
in1 = np.full([], 0, np.int64)  # data_1
in2 = np.array([3000000000, 0], np.int64)  # data_2
outputs = must_accept(REFUSALS, run, in0, in1, in2)
check(outputs[0], np.array([3000000000, 0], np.int64), None)
