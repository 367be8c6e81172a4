"""The parts of the toolkit that ./dev fetches are all that a .cu file needs."""

import os
import unittest
from pathlib import Path

from installation import HAS_CUDA
from support import BUILD, ROOT, Repository, give_up

FETCHED = ROOT / ".deps/cuda"
if not HAS_CUDA or not FETCHED.exists():
    give_up("the fetched CUDA missing: run ./dev tools")


class FetchedCuda(Repository):
    def test_no_other_toolkit_is_read(self):
        headers = ("cuda_fp16.h", "cuda_profiler_api.h", "cub/warp/warp_reduce.cuh")
        Path("k.cu").write_text("".join(f"#include <{header}>\n" for header in headers))
        self.run_command(
            *(BUILD / "bin/shapefuzz-compile", "module", "work", "cache", "k.cu"),
            env=os.environ | {"CUDAToolkit_ROOT": str(FETCHED)},
        )
        read = Path("work.d").read_text()
        for file in ("include/cuda_runtime.h", "nvvm/libdevice/libdevice.10.bc"):
            self.assertIn(f"/.deps/cuda/{file}", read)
        self.assertNotIn("/usr/local/", read)

    def test_its_nvcc_builds_what_clang_cannot(self):
        # nvcc cannot work in a folder with an odd name.
        os.chdir(self.scratch)
        self.run_command(
            *(BUILD / "bin/shapefuzz-compile", "module", "work", "cache", "-DSLACK=0"),
            ROOT / "tests/cuda/kernels/nvcc_only.cu",
            env=os.environ | {"CUDAToolkit_ROOT": str(FETCHED)},
        )
        self.assertIn("/.deps/cuda/bin/nvcc", Path("work.d").read_text())


if __name__ == "__main__":
    unittest.main()
