# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: GroupNormalization(num_groups=1, epsilon=1e-05), torch_meta=on
# rejected-valid: shape inference refused a valid case: view size is not compatible with input tensor's size and stride (at least one dimension spans across two contiguous subspaces). Use .reshape(...) instead.

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check_shape, must_accept, strided
from for_torch import REFUSALS, torch

# Python lays Meta kernels of its own over libtorch's, which this is about.
torch._meta_registrations._meta_lib_dont_use_me_use_register_meta._destroy()


def run(in0, in1, in2):
    in0 = torch.empty_strided([1, 2, 2], [1, 3, 1], dtype=torch.float32, device="meta")
    in1 = torch.empty_strided([2], [1], dtype=torch.float32, device="meta")
    in2 = torch.empty_strided([2], [1], dtype=torch.float32, device="meta")
    t0 = torch.ops.aten.group_norm.default(in0, 1, in1, in2, 9.999999747378752e-06)
    return [t0.shape]


in0 = strided(np.full([1, 2, 2], 0, np.float32), [1, 3, 1], 0, 5)  # x
in1 = np.full([2], 0, np.float32)  # scale
in2 = np.full([2], 0, np.float32)  # bias
outputs = must_accept(REFUSALS, run, in0, in1, in2)
check_shape(outputs[0], [1, 2, 2])
