"""The forward kernel of Unsloth's SwiGLU."""

import torch.nn.functional as F
from unsloth_kernels import load

import shapefuzz

swiglu = load("swiglu")


# Its callers pass the results of products, which are dense.
@shapefuzz.kernel(
    "Gate(e: bf16|f32[b, t, d] dense, g: bf16|f32[b, t, d] dense) -> h",
    device="cuda",
    reference=lambda e, g: F.silu(e) * g,
)
def test_swiglu_fg(e, g):
    return swiglu.swiglu_fg_kernel(e, g)
