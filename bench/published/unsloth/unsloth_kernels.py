"""Imports one of Unsloth's kernels, without the rest of Unsloth."""

import importlib
from unittest import mock

from packaging.version import Version
from part_of import skip_init, stand_in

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


def load(name):
    # As it loads, Unsloth asks for the stream of each GPU.
    with (
        mock.patch("torch._C._cuda_getCurrentRawStream", return_value=0, create=True),
        mock.patch("torch.cuda.device", return_value=mock.Mock(idx=0)),
    ):
        return importlib.import_module(f"unsloth.kernels.{name}")
