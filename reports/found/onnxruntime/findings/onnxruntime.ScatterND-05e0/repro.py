# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: ScatterND(reduction=none)
# crash: SIGFPE, Floating point exception

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import may_refuse
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2):
    nodes = [helper.make_node("ScatterND", ["in0", "in1", "in2"], ["out0"], reduction="none")]
    return load(nodes, declare(in0="FLOAT", in1="INT64", in2="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1, "in2": in2})


in0 = np.zeros([0], np.float32)  # data
in1 = np.zeros([0], np.int64)  # indices
in2 = np.zeros([0], np.float32)  # updates
may_refuse(REFUSALS, run, in0, in1, in2)
