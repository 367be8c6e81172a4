# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: GroupNormalization(num_groups=2, epsilon=1e-05, stash_type=1)
# rejected-valid: the kernel refused a valid case: reshape_helper.h:39 size != 0 && (input_shape_size % size) == 0 was false. The input tensor cannot be reshaped to the requested shape. Input shape:{0,2,1}, requested shape:{0,2,-1}

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2):
    nodes = [helper.make_node("GroupNormalization", ["in0", "in1", "in2"], ["out0"], num_groups=2, epsilon=9.999999747378752e-06, stash_type=1)]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT", in2="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1, "in2": in2})


in0 = np.zeros([0, 2], np.float32)  # x
in1 = np.full([2], 0, np.float32)  # scale
in2 = np.full([2], 0, np.float32)  # bias
outputs = must_accept(REFUSALS, run, in0, in1, in2)
check(outputs[0], np.zeros([0, 2], np.float32), None)
