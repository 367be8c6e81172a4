"""Unsloth's dequantizing of fp8 weights that have a scale for each square block."""

import functools
import importlib
from unittest import mock

import torch
from packaging.version import Version
from part_of import skip_init, stand_in

import shapefuzz

# These log, or serve only the linear layers.
skip_init("unsloth", "unsloth.kernels")
stand_in("transformers")
stand_in("unsloth_zoo.utils", Version=Version)
stand_in("unsloth_zoo.log", logger=mock.Mock())
stand_in("unsloth_zoo.temporary_patches.common", torch_compile=lambda function: function)
fp8 = importlib.import_module("unsloth.kernels.fp8")


def dequantized(x, s, m, n, block):
    return x.float() * s[torch.arange(m)[:, None] // block, torch.arange(n) // block]


kernel = functools.partial(shapefuzz.kernel, device="cuda", reference=dequantized)


@kernel(
    "Default(x: f8e4m3[m, n], s: f32[(m + 127) / 128, (n + 127) / 128], block=128) -> y: bf16[m, n]"
)
def test_defaults(x, s):
    return fp8.weight_dequant_block(x, s)


@kernel(
    "Blocks(x: f8e4m3[m, n], s: bf16|f32[(m + block - 1) / block, (n + block - 1) / block]) "
    "-> y: f32[m, n] where block in 16|32|64|128"
)
def test_block_sizes(x, s, block):
    return fp8.weight_dequant_block(x, s, block, torch.float32)
