# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: LayerNormalization(axis=-1, epsilon=1e-05, stash_type=1)
# rejected-valid: the kernel refused a valid case: Size of X.shape[axis:] must be at least 1, got 0

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("LayerNormalization", ["in0", "in1"], ["out0", "out1", "out2"], axis=-1, epsilon=9.999999747378752e-06, stash_type=1)]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT"), declare(out0="FLOAT", out1="FLOAT", out2="FLOAT")).run(None, {"in0": in0, "in1": in1})


in0 = np.zeros([0], np.float32)  # x
in1 = np.zeros([0], np.float32)  # scale
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.zeros([0], np.float32), None)
check(outputs[1], np.full([1], 0, np.float32), np.inf)
check(outputs[2], np.full([1], 0, np.float32), np.inf)
