"""Decides, with the compiler alone, that a mutation changes nothing."""

import hashlib
import subprocess
from collections import defaultdict
from pathlib import Path

from .draw import Mutant
from .kernels import ROOT, VECTORS, extract

CLANG = ["clang++-19", "-std=c++20", "-O2", "-w", f"-I{ROOT}", f"-I{ROOT}/include"]
HEADERS = {"cpu": ["cmath"], "cuda": ["algorithm", "cmath", "cuda_bf16.h", "cuda_fp16.h", "memory"]}


class Comparer:
    """Compares optimised IR. A CUDA file is compiled once for the device and once for the host."""

    def __init__(self, toolkit: Path, work: Path) -> None:
        cuda = ["-xcuda", f"--cuda-path={toolkit}", "--cuda-gpu-arch=sm_80", "-fuse-cuid=none"]
        cuda += [f"-isystem{toolkit}/include/cccl", f"-idirafter{ROOT}/cudasim/headers"]
        cuda += ["-D_NV_RSQRT_SPECIFIER="]
        sides = {
            "cpu": [["-xc++", "-march=native"]],
            "cuda": [[*cuda, "--cuda-device-only"], [*cuda, "--cuda-host-only"]],
        }
        self.commands: dict[str, list[list[str]]] = defaultdict(list)
        self.digests: dict[tuple[str, ...], bytes] = {}
        for device, each_side in sides.items():
            header = work / f"{device}.hpp"
            header.write_text("".join(f"#include <{name}>\n" for name in HEADERS[device]))
            for number, flags in enumerate(each_side):
                precompiled = str(work / f"{device}-{number}.pch")
                emit = ["-S", "-Xclang", "-emit-pch", str(header), "-o", precompiled]
                subprocess.run([*CLANG, *flags, *emit], check=True)
                self.commands[device].append([*CLANG, *flags, "-include-pch", precompiled])

    def digest(self, command: list[str], text: str) -> bytes:
        key = (text, *command)
        if key not in self.digests:
            arguments = [*command, "-S", "-emit-llvm", "-o", "-", "-"]
            run = subprocess.run(arguments, input=text.encode(), capture_output=True, check=False)
            self.digests[key] = hashlib.sha256(run.stdout).digest() if run.returncode == 0 else b""
        return self.digests[key]

    def is_same(self, device: str, original: str, mutated: str) -> bool:
        for command in self.commands[device]:
            expected = self.digest(command, original)
            if not expected:
                raise RuntimeError(f"an unmutated kernel does not compile with {command}")
            if self.digest(command, mutated) != expected:
                return False
        return True

    def changes_nothing(self, mutant: Mutant) -> bool:
        """Checks every target that uses the mutated code."""
        if mutant.edit.file == VECTORS:
            # Highway would include the file on disk, and compiling it costs more than a search.
            return False
        by_file = defaultdict(list)
        for target in mutant.targets:
            by_file[target.file].append(target)
        return all(
            self.is_same(targets[0].device, extract(targets, None), extract(targets, mutant.edit))
            for targets in by_file.values()
        )
