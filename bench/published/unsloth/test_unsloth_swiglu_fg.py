"""The forward kernel of Unsloth's SwiGLU."""

import importlib
from unittest import mock

import torch.nn.functional as F
from packaging.version import Version
from part_of import skip_init, stand_in

import shapefuzz

# These look for a GPU, or serve only quantized layers.
skip_init("unsloth", "unsloth.kernels")
stand_in(
    "unsloth.device_type",
    is_hip=lambda: False,
    get_device_type=lambda: "cuda",
    DEVICE_TYPE="cuda",
    DEVICE_TYPE_TORCH="cuda",
    DEVICE_COUNT=1,
    ALLOW_PREQUANTIZED_MODELS=True,
)
stand_in("unsloth.kernels.fp8", weight_dequant=None, fp8_linear=None)
stand_in("unsloth_zoo.utils", Version=Version)
stand_in("bitsandbytes", __version__="0.48.0", functional=mock.Mock())
# As it loads, Unsloth asks for the stream of each GPU.
with (
    mock.patch("torch._C._cuda_getCurrentRawStream", return_value=0, create=True),
    mock.patch("torch.cuda.device", return_value=mock.Mock(idx=0)),
):
    swiglu = importlib.import_module("unsloth.kernels.swiglu")


# Its callers pass the results of products, which are dense.
@shapefuzz.kernel(
    "Gate(e: bf16|f32[b, t, d] dense, g: bf16|f32[b, t, d] dense) -> h",
    device="cuda",
    reference=lambda e, g: F.silu(e) * g,
)
def test_swiglu_fg(e, g):
    return swiglu.swiglu_fg_kernel(e, g)
