# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: LayerNormalization(axis=-1, epsilon=1e-05, stash_type=1)
# wrong-value: inv_std_dev[0] is 316.25, expected 316.22778  0.00013; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1):
    nodes = [helper.make_node("LayerNormalization", ["in0", "in1"], ["out0", "out1", "out2"], axis=-1, epsilon=9.999999747378752e-06, stash_type=1)]
    return load(nodes, declare(in0="FLOAT16", in1="FLOAT16"), declare(out0="FLOAT16", out1="FLOAT", out2="FLOAT")).run(None, {"in0": in0, "in1": in1})


in0 = np.full([1], 0, np.float16)  # x
in1 = np.full([], 0, np.float16)  # scale
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.full([1], 0, np.float16), 6e-08)
check(outputs[1], np.full([1], 0, np.float32), 2.37e-38)
check(outputs[2], np.full([1], 316.22778, np.float32), 0.000154)
