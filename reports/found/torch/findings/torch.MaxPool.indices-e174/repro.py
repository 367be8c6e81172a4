# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: MaxPool(kernel_shape=[1, 1, 1], auto_pad=NOTSET, ceil_mode=0), torch_format=channels_last
# wrong-value: indices[0, 0, 1, 0, 0] is 0, expected 1; 2 of 4 are wrong

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0):
    in0 = torch.from_numpy(in0)
    t0 = torch.ops.aten.contiguous.default(in0, memory_format=torch.channels_last_3d)
    t1 = torch.ops.aten.max_pool3d_with_indices.default(t0, [1, 1, 1], [1, 1, 1], [0, 0, 0], [1, 1, 1], False)
    t2 = torch.ops.aten.arange.default(2, device=torch.device("cpu"))
    t3 = torch.ops.aten.reshape.default(t2, [1, 2, 1, 1, 1])
    t4 = torch.ops.aten.add.Tensor(t1[1], t3, alpha=2)
    return [t1[0], t4]


in0 = np.full([1, 2, 2, 1, 1], 0, np.uint8)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([1, 2, 2, 1, 1], 0, np.uint8), None)
check(outputs[1], np.array([0, 1, 2, 3], np.int64).reshape([1, 2, 2, 1, 1]), None)
