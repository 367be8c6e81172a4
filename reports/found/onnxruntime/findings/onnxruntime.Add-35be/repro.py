# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Add, optimization=all, constants=weights, shapes=declared
# rejected-valid: the kernel refused a valid case: graph_utils.cc:650 Should be unreachable if CanRemoveNodeAndMergeEdges is in sync with the logic here.

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load, numpy_helper


def run(in0, in1):
    nodes = [helper.make_node("Add", ["in0", "in1"], ["out0"])]
    constants = [numpy_helper.from_array(in1, "in1")]
    return load(nodes, declare(in0=("FLOAT", [0])), declare(out0="FLOAT"), constants, optimization="ORT_ENABLE_ALL").run(None, {"in0": in0})


in0 = np.zeros([0], np.float32)  # a
in1 = np.zeros([0], np.float32)  # b
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.zeros([0], np.float32), None)
