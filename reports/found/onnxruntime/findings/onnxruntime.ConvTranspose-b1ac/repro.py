# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: ConvTranspose(output_shape=[4, 8], auto_pad=NOTSET, group=1), shapes=declared
# wrong-shape: shape inference gave y the shape [0, 0], expected [0, 0, 4, 8]

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check_shape, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load, numpy_helper


def run(in0, in1):
    nodes = [helper.make_node("ConvTranspose", ["in0", "in1"], ["out0"], output_shape=[4, 8], auto_pad="NOTSET", group=1)]
    constants = [numpy_helper.from_array(in1, "in1")]
    return [output.shape for output in load(nodes, declare(in0=("FLOAT", [0, 0, 5, 7])), declare(out0="FLOAT"), constants).get_outputs()]


in0 = np.zeros([0, 0, 5, 7], np.float32)  # x
in1 = np.zeros([0, 0, 1, 2], np.float32)  # w
outputs = must_accept(REFUSALS, run, in0, in1)
check_shape(outputs[0], [0, 0, 4, 8])
