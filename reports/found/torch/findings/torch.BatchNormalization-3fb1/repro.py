# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: BatchNormalization(training_mode=1, epsilon=1e-05)
# wrong-value: y[1] is -0.159, expected -0.16222122  0.0019; 1 of 3 is wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import bf16, check, must_accept
from for_torch import REFUSALS, torch


def run(in0, in1, in2, in3, in4):
    in0 = torch.from_numpy(in0).view(torch.bfloat16)
    in1 = torch.from_numpy(in1).view(torch.bfloat16)
    in2 = torch.from_numpy(in2).view(torch.bfloat16)
    in3 = torch.from_numpy(in3).view(torch.bfloat16)
    in4 = torch.from_numpy(in4).view(torch.bfloat16)
    t0 = torch.ops.aten.unsqueeze.default(in0, 1)
    t1 = torch.ops.aten.clone.default(in3)
    t2 = torch.ops.aten.clone.default(in4)
    t3 = torch.ops.aten.batch_norm.default(t0, in1, in2, t1, t2, True, 0.1, 9.999999747378752e-06, False)
    t4 = torch.ops.aten.squeeze.dim(t3, 1)
    return [t4.float()]


in0 = bf16(np.array([5, 2, 0], np.float32))  # x
in1 = bf16(np.full([1], 1, np.float32))  # scale
in2 = bf16(np.full([1], 0, np.float32))  # bias
in3 = bf16(np.full([1], 0, np.float32))  # mean
in4 = bf16(np.full([1], 0, np.float32))  # var
outputs = must_accept(REFUSALS, run, in0, in1, in2, in3, in4)
check(outputs[0], np.array([1.296875, -0.16210938, -1.1328125], np.float32), np.array([0.0157, 0.00196, 0.0157], np.float64))
