# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: TopK(k=[1], axis=-1, largest=1, sorted=1)
# crash: SIGFPE, Floating point exception

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("TopK", ["in0", "in1"], ["out0", "out1"], axis=-1, largest=1, sorted=1)]
    return load(nodes, declare(in0="FLOAT", in1="INT64"), declare(out0="FLOAT", out1="INT64")).run(None, {"in0": in0, "in1": in1})


in0 = np.zeros([0, 1], np.float32)  # x
in1 = np.full([1], 1, np.int64)  # k
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.zeros([0, 1], np.float32), None)
check(outputs[1], np.zeros([0, 1], np.int64), None)
