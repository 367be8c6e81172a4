# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Conv(strides=[2, 2, 1], auto_pad=NOTSET, group=1)
# accepted-invalid: the kernel accepted an invalid case: a list does not have an entry for each spatial axis

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("Conv", ["in0", "in1"], ["out0"], strides=[2, 2, 1], auto_pad="NOTSET", group=1)]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1})


in0 = np.zeros([0, 0, 1], np.float32)  # x
in1 = np.zeros([0, 0, 1], np.float32)  # w
must_refuse(REFUSALS, run, in0, in1)
