# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: GroupNormalization(num_groups=2, epsilon=1e-05, stash_type=1)
# accepted-invalid: the kernel accepted an invalid case: an input does not have one value for each channel

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2):
    nodes = [helper.make_node("GroupNormalization", ["in0", "in1", "in2"], ["out0"], num_groups=2, epsilon=9.999999747378752e-06, stash_type=1)]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT", in2="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1, "in2": in2})


in0 = np.full([1, 2], 0, np.float32)  # x
in1 = np.full([], 0, np.float32)  # scale
in2 = np.full([], 0, np.float32)  # bias
must_refuse(REFUSALS, run, in0, in1, in2)
