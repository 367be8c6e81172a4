"""Decides, with the compiler alone, that a mutation changes nothing."""

import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

from .draw import Mutant
from .kernels import ROOT, VECTORS, extract

INCLUDES = [f"-I{ROOT}", f"-I{ROOT}/include"]
CLANG = ["clang++-19", "-std=c++20", "-O2", "-fno-finite-loops", "-w", *INCLUDES]


def optimised_ir(flags: tuple[str, ...], text: str) -> str:
    """Gives no text if the code does not compile."""
    command = [*CLANG, *flags, "-S", "-emit-llvm", "-o", "-", "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False).stdout


@cache
def original_ir(flags: tuple[str, ...], text: str) -> str:
    if ir := optimised_ir(flags, text):
        return ir
    raise RuntimeError(f"an unmutated kernel does not compile with {' '.join(flags)}")


class Comparer:
    """Compares optimised IR. A CUDA file is compiled once for the device and once for the host."""

    def __init__(self, toolkit: Path) -> None:
        cuda = ["-xcuda", f"--cuda-path={toolkit}", "--cuda-gpu-arch=sm_80", "-fuse-cuid=none"]
        cuda += [f"-isystem{toolkit}/include/cccl", f"-idirafter{ROOT}/cudasim/headers"]
        cuda += ["-D_NV_RSQRT_SPECIFIER=", "-DSHAPEFUZZ_CUDA_UNIT=unit"]
        cuda += ["-include", "shapefuzz_cuda_prelude.h"]
        self.flags: dict[str, list[tuple[str, ...]]] = {
            "cpu": [("-xc++", "-march=native")],
            "cuda": [(*cuda, "--cuda-device-only"), (*cuda, "--cuda-host-only")],
        }

    def changes_nothing(self, mutant: Mutant) -> bool:
        """Checks every target that uses the mutated code."""
        if mutant.edit.file == VECTORS:
            # Highway would include the file on disk, and compiling it costs more than a search.
            return False
        by_file = defaultdict(list)
        for target in mutant.targets:
            by_file[target.file].append(target)
        return all(
            original_ir(flags, extract(targets, None))
            == optimised_ir(flags, extract(targets, mutant.edit))
            for targets in by_file.values()
            for flags in self.flags[targets[0].device]
        )
