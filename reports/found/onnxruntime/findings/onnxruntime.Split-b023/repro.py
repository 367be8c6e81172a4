# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Split(axis=0)
# accepted-invalid: the kernel accepted an invalid case: there must be either split or num_outputs

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0):
    nodes = [helper.make_node("Split", ["in0"], ["out0"], axis=0)]
    return load(nodes, declare(in0="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0})


in0 = np.zeros([0], np.float32)  # input
must_refuse(REFUSALS, run, in0)
