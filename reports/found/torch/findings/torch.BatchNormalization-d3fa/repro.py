# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: BatchNormalization(epsilon=1e-05, training_mode=0)
# rejected-valid: the kernel refused a valid case: select(): index 0 out of range for tensor of size [0] at dimension 0

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0, in1, in2, in3, in4):
    in0 = torch.empty_strided([0, 0], [1, 1], dtype=torch.float32)
    in1 = torch.empty_strided([0], [1], dtype=torch.float32)
    in2 = torch.empty_strided([0], [1], dtype=torch.float32)
    in3 = torch.empty_strided([0], [1], dtype=torch.float32)
    in4 = torch.empty_strided([0], [1], dtype=torch.float32)
    t0 = torch.ops.aten.batch_norm.default(in0, in1, in2, in3, in4, False, 0.1, 9.999999747378752e-06, False)
    return [t0]


in0 = np.zeros([0, 0], np.float32)  # x
in1 = np.zeros([0], np.float32)  # scale
in2 = np.zeros([0], np.float32)  # bias
in3 = np.zeros([0], np.float32)  # mean
in4 = np.zeros([0], np.float32)  # var
outputs = must_accept(REFUSALS, run, in0, in1, in2, in3, in4)
check(outputs[0], np.zeros([0, 0], np.float32), None)
