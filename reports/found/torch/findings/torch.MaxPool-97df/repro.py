# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: MaxPool(kernel_shape=[1, 1], auto_pad=NOTSET, ceil_mode=0), torch_format=channels_last
# rejected-valid: the kernel refused a valid case: Expected input_depth * input_height * input_width <= std::numeric_limits<integer_t>::max() to be true, but got false.  (Could this error message be improved?  If so, please report an enhancement request to PyTorch.)

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check, must_accept
from for_torch import REFUSALS, torch


def run(in0):
    in0 = torch.from_numpy(in0)
    t0 = torch.ops.aten.contiguous.default(in0, memory_format=torch.channels_last)
    t1 = torch.ops.aten.max_pool2d.default(t0, [1, 1], [1, 1], [0, 0], [1, 1], False)
    return [t1]


in0 = np.full([1, 2, 2, 64], 0, np.uint8)  # x
outputs = must_accept(REFUSALS, run, in0)
check(outputs[0], np.full([1, 2, 2, 64], 0, np.uint8), None)
