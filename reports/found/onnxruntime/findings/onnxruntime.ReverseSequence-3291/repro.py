# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: ReverseSequence(time_axis=0, batch_axis=1)
# crash: std::terminate was called

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("ReverseSequence", ["in0", "in1"], ["out0"], time_axis=0, batch_axis=1)]
    return load(nodes, declare(in0="FLOAT", in1="INT64"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1})


in0 = np.zeros([0], np.float32)  # input
in1 = np.full([], 0, np.int64)  # sequence_lens
must_refuse(REFUSALS, run, in0, in1)
