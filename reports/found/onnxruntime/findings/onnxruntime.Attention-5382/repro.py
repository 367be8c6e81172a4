# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Attention(is_causal=0, softcap=0, qk_matmul_output_mode=0)
# rejected-valid: the kernel refused a valid case: attention_helper.cc:66 attn_mask == nullptr || (attn_mask->Shape().NumDimensions() >= 2 && attn_mask->Shape().NumDimensions() <= 4) was false. attn_mask must be 2D or 3D or 4D tensor

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load


def run(in0, in1, in2, in3):
    nodes = [helper.make_node("Attention", ["in0", "in1", "in2", "in3"], ["out0", "out1", "out2", "out3"], is_causal=0, softcap=0.0, qk_matmul_output_mode=0)]
    return load(nodes, declare(in0="FLOAT", in1="FLOAT", in2="FLOAT", in3="FLOAT"), declare(out0="FLOAT", out1="FLOAT", out2="FLOAT", out3="FLOAT")).run(None, {"in0": in0, "in1": in1, "in2": in2, "in3": in3})


in0 = np.zeros([1, 1, 0, 1], np.float32)  # q
in1 = np.zeros([1, 1, 0, 1], np.float32)  # k
in2 = np.zeros([1, 1, 0, 0], np.float32)  # v
in3 = np.zeros([0], np.float32)  # attn_mask
outputs = must_accept(REFUSALS, run, in0, in1, in2, in3)
check(outputs[0], np.zeros([1, 1, 0, 0], np.float32), None)
check(outputs[1], np.zeros([1, 1, 0, 1], np.float32), None)
check(outputs[2], np.zeros([1, 1, 0, 0], np.float32), None)
check(outputs[3], np.zeros([1, 1, 0, 0], np.float32), None)
