# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: LayerNormalization(axis=-1, epsilon=1e-05, stash_type=1), constants=all
# rejected-valid: the kernel refused a valid case: op_kernel_context.h:42 Missing Input: in1

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load, numpy_helper


def run(in0, in1):
    nodes = [helper.make_node("LayerNormalization", ["in0", "in1"], ["out0", "out1", "out2"], axis=-1, epsilon=9.999999747378752e-06, stash_type=1)]
    constants = [
        numpy_helper.from_array(in0, "in0"),
        numpy_helper.from_array(in1, "in1"),
    ]
    return load(nodes, declare(), declare(out0="FLOAT16", out1="FLOAT", out2="FLOAT"), constants).run(None, {})


in0 = np.zeros([0], np.float16)  # x
in1 = np.zeros([0], np.float16)  # scale
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.zeros([0], np.float16), None)
check(outputs[1], np.full([1], 0, np.float32), np.inf)
check(outputs[2], np.full([1], 0, np.float32), np.inf)
