"""Lets a test import vLLM's kernels from a source release, with no driver and nothing compiled."""

import importlib
import os
from typing import Any


def set_up_vllm() -> None:
    """Turns usage statistics off, and tells vLLM that it is on an NVIDIA GPU."""
    os.environ["VLLM_NO_USAGE_STATS"] = "1"
    cuda = importlib.import_module("torch.cuda")
    interface = importlib.import_module("vllm.platforms.interface")
    platform: Any = interface.Platform

    class Nvidia(platform):  # type: ignore[misc]
        """vLLM's own class for CUDA needs the driver and the compiled extension."""

        _enum = interface.PlatformEnum.CUDA
        device_name = device_type = "cuda"

        @classmethod
        def get_device_capability(cls, device_id: int = 0) -> Any:
            return interface.DeviceCapability(*cuda.get_device_capability(device_id))

        @classmethod
        def get_device_name(cls, device_id: int = 0) -> str:
            return "Simulated"

        @classmethod
        def num_compute_units(cls, device_id: int = 0) -> Any:
            return cuda.get_device_properties(device_id).multi_processor_count

    vars(importlib.import_module("vllm.platforms"))["_current_platform"] = Nvidia()
