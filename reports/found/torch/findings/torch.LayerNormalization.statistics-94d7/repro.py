# Exits with 3, or crashes, for as long as this fault is there.
#
# PyTorch 2.14.1: LayerNormalization(axis=-1, epsilon=1e-05), torch_meta=on
# wrong-shape: shape inference gave mean the shape [0], expected [1]

import sys

sys.path.append(f"{sys.path[0]}/../../../common")
import numpy as np
from checks import check_shape, must_accept
from for_torch import REFUSALS, torch

# Python lays Meta kernels of its own over libtorch's, which this is about.
torch._meta_registrations._meta_lib_dont_use_me_use_register_meta._destroy()


def run(in0, in1):
    in0 = torch.empty_strided([0], [1], dtype=torch.float32, device="meta")
    in1 = torch.empty_strided([0], [1], dtype=torch.float32, device="meta")
    t0 = torch.ops.aten.native_layer_norm.default(in0, [0], in1, None, 9.999999747378752e-06)
    return [t0[0].shape, t0[1].shape, t0[2].shape]


in0 = np.zeros([0], np.float32)  # x
in1 = np.zeros([0], np.float32)  # scale
outputs = must_accept(REFUSALS, run, in0, in1)
check_shape(outputs[0], [0])
check_shape(outputs[1], [1])
check_shape(outputs[2], [1])
