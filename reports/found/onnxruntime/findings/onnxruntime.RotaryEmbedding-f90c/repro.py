# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: RotaryEmbedding(interleaved=0, rotary_embedding_dim=0)
# memory: read 8 bytes past the end of sin_cache

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import guarded, must_refuse
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2, in3):
    nodes = [helper.make_node("RotaryEmbedding", ["in0", "in1", "in2", "in3"], ["out0"], interleaved=0, rotary_embedding_dim=0)]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT", in2="FLOAT", in3="INT64"), declare(out0="FLOAT")).run(None, {"in0": in0, "in1": in1, "in2": in2, "in3": in3})


in0 = guarded(np.full([1, 1, 1, 6], 0, np.float32), [6, 6, 6, 1], 0, 6)  # x
in1 = guarded(np.full([1, 3], 0, np.float32), [3, 1], 0, 3)  # cos_cache
in2 = guarded(np.full([1, 3], 0, np.float32), [3, 1], 0, 3)  # sin_cache
in3 = guarded(np.full([1, 1], 1, np.int64), [1, 1], 0, 1)  # position_ids
must_refuse(REFUSALS, run, in0, in1, in2, in3)
