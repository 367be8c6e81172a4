# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: AveragePool(auto_pad=SAME_UPPER, kernel_shape=[5, 1, 3], ceil_mode=0, count_include_pad=0), torch_result=out_transposed
# wrong-value: y[0, 0, 0, 0, 1] is 0, expected 0.11111111  6.6e-08; 6 of 15 are wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0):
    in0 = torch.from_numpy(in0)
    t0 = torch.ops.aten.empty_strided.default([1, 1, 5, 1, 3], [1, 1, 1, 5, 5], dtype=torch.float32)
    t1 = torch.ops.aten.avg_pool3d.out(in0, [5, 1, 3], [1, 1, 1], [2, 0, 1], False, False, out=t0)
    return [t1]


in0 = np.array([1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], np.float32).reshape([1, 1, 5, 1, 3])  # x
outputs = must_accept(REFUSALS, run, in0)
expected = np.array([0.16666667, 0.11111111, 0, 0.125, 0.083333336, 0, 0.1, 0.06666667, 0, 0, 0,
            0, 0, 0, 0], np.float32).reshape([1, 1, 5, 1, 3])
check(outputs[0], expected, np.array([7.5e-08, 6.75e-08, 9.26e-38, 7.5e-08, 6.75e-08, 1.17e-37, 6.75e-08, 6.75e-08,
            1.41e-37, 1.17e-37, 1.65e-37, 1.17e-37, 9.26e-38, 1.29e-37, 9.26e-38], np.float64).reshape([1, 1, 5, 1, 3]))
