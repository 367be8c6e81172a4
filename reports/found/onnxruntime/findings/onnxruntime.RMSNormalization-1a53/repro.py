# Exits with 3, or crashes, for as long as this fault is there.
#
# ONNX Runtime 1.24.2: RMSNormalization(axis=-1, epsilon=1e-05, stash_type=1)
# rejected-valid: the kernel refused a valid case: Type Error: Type parameter (T) of Optype (Mul) bound to different types

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import bf16, check, must_accept
from for_onnxruntime import REFUSALS, TensorProto, declare, helper, load, ort


def run(in0, in1):
    nodes = [helper.make_node("RMSNormalization", ["in0", "in1"], ["out0"], axis=-1, epsilon=9.999999747378752e-06, stash_type=1)]
    nodes.append(helper.make_node("Cast", ["out0"], ["out0_wide"], to=TensorProto.FLOAT))
    return load(nodes, declare(in0="FLOAT", in1="BFLOAT16"), declare(out0_wide="FLOAT")).run(None, {"in0": in0, "in1": ort.OrtValue.ortvalue_from_numpy_with_onnx_type(in1, TensorProto.BFLOAT16)})


in0 = np.zeros([0], np.float32)  # x
in1 = bf16(np.zeros([0], np.float32))  # scale
outputs = must_accept(REFUSALS, run, in0, in1)
check(outputs[0], np.zeros([0], np.float32), None)
