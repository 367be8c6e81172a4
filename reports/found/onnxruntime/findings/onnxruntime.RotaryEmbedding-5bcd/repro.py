# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: RotaryEmbedding(interleaved=0, rotary_embedding_dim=0)
# rejected-valid: the kernel refused a valid case: Updating cos_cache and sin_cache in RotaryEmbedding is not currently supported

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2, in3):
    nodes = [helper.make_node("RotaryEmbedding", ["in0", "in1", "in2", "in3"], ["out0"], interleaved=0, rotary_embedding_dim=0)]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT", in2="FLOAT", in3="INT64"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1, "in2": in2, "in3": in3})


in0 = np.zeros([0, 0, 1, 2], np.float32)  # x
in1 = np.zeros([0, 1], np.float32)  # cos_cache
in2 = np.zeros([0, 1], np.float32)  # sin_cache
in3 = np.zeros([0, 1], np.int64)  # position_ids
outputs = must_accept(REFUSALS, run, in0, in1, in2, in3)
check(outputs[0], np.zeros([0, 0, 1, 2], np.float32), None)
