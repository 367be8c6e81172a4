"""Liger-Kernel's layer norm, with its backward pass."""

from liger_kernel.ops.layer_norm import LigerLayerNormFunction

import shapefuzz


# Liger refuses a row of more than 65,536.
@shapefuzz.kernel(
    "LayerNormalization(x: bf16|f32[n, t, d], w: bf16|f32[d], b: bf16|f32[d], epsilon=1e-6|1e-5) "
    "-> y where 0 < d <= 65536 varying rank=3|2",
    device="cuda",
    backward=True,
)
def test_layer_norm(x, w, b, epsilon, rank):
    rows = x if rank == 3 else x.flatten(0, 1)
    return LigerLayerNormFunction.apply(rows, w, b, epsilon).view(x.shape)
