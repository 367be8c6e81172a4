"""Imports vLLM's modules as they are on an NVIDIA GPU, and with usage statistics turned off."""

import functools
import importlib

from part_of import skip_init, stand_in
from vllm_platform import set_up_vllm

import shapefuzz

kernel = functools.partial(shapefuzz.kernel, device="cuda")


def load(name):
    return importlib.import_module(f"vllm.{name}")


set_up_vllm()
skip_init("vllm.multimodal", "vllm.kernels", "vllm.model_executor.layers.fused_moe")
# These describe images, serialize and schedule requests, choose among other kernels, and connect servers.
stand_in("vllm.multimodal.inputs", MultiModalFeatureSpec=object)
stand_in("vllm.v1.serial_utils", PydanticMsgspecMixin=type("Mixin", (), {}))
stand_in(
    "vllm.model_executor.layers.quantization.utils.w8a8_utils",
    all_close_1d=None,
    per_tensor_dequantize=None,
)
stand_in("vllm.distributed.kv_transfer.kv_connector.utils", get_kv_connector_cache_layout=None)
stand_in("vllm.v1.core.sched.output", SchedulerOutput=object)
