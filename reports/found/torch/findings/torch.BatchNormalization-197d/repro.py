# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: BatchNormalization(epsilon=1e-05, training_mode=0)
# accepted-invalid: the kernel accepted an invalid case: an input does not have one value for each channel

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import must_refuse
from for_torch import REFUSALS, torch


def run(in0, in1, in2, in3, in4):
    in0 = torch.from_numpy(in0)
    in1 = torch.from_numpy(in1)
    in2 = torch.from_numpy(in2)
    in3 = torch.from_numpy(in3)
    in4 = torch.from_numpy(in4)
    t0 = torch.ops.aten.unsqueeze.default(in0, 1)
    t1 = torch.ops.aten.batch_norm.default(t0, in1, in2, in3, in4, False, 0.1, 9.999999747378752e-06, False)
    t2 = torch.ops.aten.squeeze.dim(t1, 1)
    return [t2]


in0 = np.full([1], 0, np.float32)  # x
in1 = np.full([], 0, np.float32)  # scale
in2 = np.full([], 0, np.float32)  # bias
in3 = np.full([1], 0, np.float32)  # mean
in4 = np.full([1], 0, np.float32)  # var
must_refuse(REFUSALS, run, in0, in1, in2, in3, in4)
