# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Pad(mode=wrap)
# rejected-valid: the kernel refused a valid case: Unexpected mode of 3

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("Pad", ["in0", "in1"], ["out0"], mode="wrap")]
    return load(nodes, declare(in0="FLOAT", in1="INT64"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1})


in0 = np.zeros([0, 0, 0], np.float32)  # data
in1 = np.full([6], 0, np.int64)  # pads
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.zeros([0, 0, 0], np.float32), None)
