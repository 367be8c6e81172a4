# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Attention(q_num_heads=1, kv_num_heads=1, softcap=0.5, is_causal=0, qk_matmul_output_mode=0)
# wrong-value: y[0, 0, 0] is 0.5044126003953144, expected 0.6182232890712004  3.4e-08; 1 of 1 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2, in3):
    nodes = [helper.make_node("Attention", ["in0", "in1", "in2", "in3"], ["out0", "out1", "out2", "out3"], q_num_heads=1, kv_num_heads=1, softcap=0.5, is_causal=0, qk_matmul_output_mode=0)]
    return load(nodes, declare(in0="DOUBLE", in1="DOUBLE", in2="DOUBLE", in3="FLOAT"), declare(out0="DOUBLE", out1="DOUBLE", out2="DOUBLE", out3="DOUBLE")).run(None, {"in0": in0, "in1": in1, "in2": in2, "in3": in3})


in0 = np.full([1, 1, 1], 1, np.float64)  # q
in1 = np.array([1, 0], np.float64).reshape([1, 2, 1])  # k
in2 = np.array([1, 0], np.float64).reshape([1, 2, 1])  # v
in3 = np.full([], 1, np.float32)  # attn_mask
outputs = must_accept(REFUSALS, run, in0, in1, in2, in3)
check(outputs[0], np.full([1, 1, 1], 0.6182232890712004, np.float64), 3.39e-08)
check(outputs[1], np.array([1, 0], np.float64).reshape([1, 1, 2, 1]), None)
check(outputs[2], np.array([1, 0], np.float64).reshape([1, 1, 2, 1]), None)
check(outputs[3], np.array([1, 0], np.float64).reshape([1, 1, 1, 2]), np.array([4.8e-07, 4.48e-308], np.float64).reshape([1, 1, 1, 2]))
