# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Split(num_outputs=3, axis=0)
# rejected-valid: the kernel refused a valid case: Cannot split using values in 'split' attribute. Axis=0 Input shape={4,0} NumOutputs=3 Num entries in 'split' (must equal number of outputs) was 3 Sum of sizes in 'split' (must equal size of selected axis) was 6

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("Split", ["in0"], ["out0", "out1", "out2"], num_outputs=3, axis=0)]
    return load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT", out1="FLOAT", out2="FLOAT")).run(None, {"in0": in0})


in0 = np.zeros([4, 0], np.float32)  # input
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.zeros([2, 0], np.float32), None)
check(outputs[1], np.zeros([2, 0], np.float32), None)
check(outputs[2], np.zeros([0, 0], np.float32), None)
