# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: GroupNormalization(num_groups=1, epsilon=1e-05, stash_type=1)
# precision: y[0, 0] is -0.99995524, expected -0.99993414  1.3e-05; 1 of 2 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2):
    nodes = [helper.make_node("GroupNormalization", ["in0", "in1", "in2"], ["out0"], num_groups=1, epsilon=9.999999747378752e-06, stash_type=1)]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT", in2="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1, "in2": in2})


in0 = np.array([4, 4.551], np.float32).reshape([1, 2])  # x
in1 = np.array([1, 0], np.float32)  # scale
in2 = np.full([2], 0, np.float32)  # bias
outputs = must_accept(REFUSALS, run, in0, in1, in2)
check(outputs[0], np.array([-0.99993414, 0], np.float32).reshape([1, 2]), np.array([1.36e-05, 1.71e-37], np.float64).reshape([1, 2]))
