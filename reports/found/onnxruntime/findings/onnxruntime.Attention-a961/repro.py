# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: Attention(is_causal=0, softcap=0, qk_matmul_output_mode=0), shapes=declared
# wrong-shape: shape inference gave qk_matmul_output the shape [0, 1, 0, 0], expected [0, 1, 0, 1]

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check_shape, must_accept
from for_onnxruntime import REFUSALS, declare, helper, load, numpy_helper


def run(in0, in1, in2, in4, in5):
    nodes = [helper.make_node("Attention", ["in0", "in1", "in2", "", "in4", "in5"], ["out0", "out1", "out2", "out3"], is_causal=0, softcap=0.0, qk_matmul_output_mode=0)]
    constants = [
        numpy_helper.from_array(in1, "in1"),
        numpy_helper.from_array(in2, "in2"),
        numpy_helper.from_array(in4, "in4"),
        numpy_helper.from_array(in5, "in5"),
    ]
    return [output.shape for output in load(nodes, declare(in0=("FLOAT16", [0, 1, 0, 1])), declare(out0="FLOAT16", out1="FLOAT16", out2="FLOAT16", out3="FLOAT16"), constants).get_outputs()]


in0 = np.zeros([0, 1, 0, 1], np.float16)  # q
in1 = np.zeros([0, 1, 0, 1], np.float16)  # k
in2 = np.zeros([0, 1, 0, 0], np.float16)  # v
in4 = np.zeros([0, 1, 1, 1], np.float16)  # past_key
in5 = np.zeros([0, 1, 1, 0], np.float16)  # past_value
outputs = must_accept(REFUSALS, run, in0, in1, in2, in4, in5)
check_shape(outputs[0], [0, 1, 0, 0])
check_shape(outputs[1], [0, 1, 1, 1])
check_shape(outputs[2], [0, 1, 1, 0])
check_shape(outputs[3], [0, 1, 0, 1])
