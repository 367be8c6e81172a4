# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Conv(pads=[2, 1, 2, 0], auto_pad=NOTSET, group=1)
# hang: the call did not return within 2.5 s

import signal
import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import may_refuse
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("Conv", ["in0", "in1"], ["out0"], pads=[2, 1, 2, 0], auto_pad="NOTSET", group=1)]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1})


signal.alarm(5)
in0 = np.zeros([1, 0, 0], np.float32)  # x
in1 = np.zeros([4, 0, 0], np.float32)  # w
may_refuse(REFUSALS, run, in0, in1)
