"""Imports SGLang's kernels without its clients and its server."""

import functools
import importlib

from part_of import skip_init, stand_in

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda")
skip_init("sglang")
# No kernel reads JSON, or asks whether DeepGEMM is installed.
stand_in("meteorjson")
stand_in("sglang.srt.layers.deep_gemm_wrapper.configurer", ENABLE_JIT_DEEPGEMM=False)


def load(name):
    return importlib.import_module(f"sglang.kernels.ops.{name}")
