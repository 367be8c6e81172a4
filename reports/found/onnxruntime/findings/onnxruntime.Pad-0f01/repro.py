# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Pad(mode=reflect)
# memory: read 4 bytes past the end of y

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check_shape, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load, numpy_helper


def run(in0, in1):
    nodes = [helper.make_node("Pad", ["in0", "in1"], ["out0"], mode="reflect")]
    constants = [numpy_helper.from_array(in1, "in1")]
    return [output.shape for output in load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT"), constants).get_outputs()]


in0 = np.full([1, 2], 0, np.float32)  # data
in1 = np.array([1, 0, 0, 0], np.int64)  # pads
outputs = must_accept(REFUSALS, run, in0, in1)
check_shape(outputs[0], [2, 2])
