# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Attention(q_num_heads=7, kv_num_heads=7, is_causal=0, softcap=0, qk_matmul_output_mode=0)
# rejected-valid: the kernel refused a valid case: attention_helper.cc:12 q_sequence_length > 0 was false. Q sequence length must be greater than 0

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2):
    nodes = [helper.make_node("Attention", ["in0", "in1", "in2"], ["out0", "out1", "out2", "out3"], q_num_heads=7, kv_num_heads=7, is_causal=0, softcap=0.0, qk_matmul_output_mode=0)]
    return load(nodes, declare(in0="FLOAT16", in1="FLOAT16", in2="FLOAT16"), declare(out0="FLOAT16", out1="FLOAT16", out2="FLOAT16", out3="FLOAT16")).run(None, {"in0": in0, "in1": in1, "in2": in2})


in0 = np.zeros([1, 0, 7], np.float16)  # q
in1 = np.zeros([1, 0, 7], np.float16)  # k
in2 = np.zeros([1, 0, 0], np.float16)  # v
outputs = must_accept(REFUSALS, run, in0, in1, in2)
check(outputs[0], np.zeros([1, 0, 0], np.float16), None)
check(outputs[1], np.zeros([1, 7, 0, 1], np.float16), None)
check(outputs[2], np.zeros([1, 7, 0, 0], np.float16), None)
check(outputs[3], np.zeros([1, 7, 0, 0], np.float16), None)
