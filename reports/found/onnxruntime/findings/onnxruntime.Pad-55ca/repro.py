# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Pad(mode=constant), constants=all
# rejected-valid: the kernel refused a valid case: Node (node) Op (Pad) [ShapeInferenceError] ParseData type mismatch for tensor: in3. Expected:int64 Actual:int32

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load, numpy_helper


def run(in0, in1, in3):
    nodes = [helper.make_node("Pad", ["in0", "in1", "", "in3"], ["out0"], mode="constant")]
    constants = [
        numpy_helper.from_array(in0, "in0"),
        numpy_helper.from_array(in1, "in1"),
        numpy_helper.from_array(in3, "in3"),
    ]
    return load(nodes, declare(), declare(out0="FLOAT"), constants).run(None, {})


in0 = np.zeros([0], np.float32)  # data
in1 = np.full([2], 0, np.int64)  # pads
in3 = np.full([1], 0, np.int32)  # axes
outputs = must_accept(REFUSALS, run, in0, in1, in3)
check(outputs[0], np.zeros([0], np.float32), None)
