"""PyTorch's CUDA extensions run in the simulator, from a .cu test and from Python."""

import os
import unittest
from pathlib import Path
from unittest import mock

from kernel_files import KERNELS, PythonKernels
from support import BUILD, ROOT, give_up

if not (BUILD / "lib/shapefuzz/libshapefuzz_cudasim.so").exists():
    give_up("the CUDA simulator is missing: run ./dev build cuda")

# The tests share a cache, so that a file is compiled once.
os.environ["XDG_CACHE_HOME"] = str(BUILD / "tests/python/cache")
os.environ["TORCH_EXTENSIONS_DIR"] = str(BUILD / "tests/python/extensions")

IN_CPP = KERNELS / "extension/launchers_test.cu"
IN_PYTHON = KERNELS / "extension/launchers.py"

ON_THE_CPU = """#include "common.h"
SHAPEFUZZ_KERNEL(right, "Neg(x: f32[m, n]) -> y") {
  shapefuzz::tensor(call, "y").copy_(-shapefuzz::tensor(call, "x"));
}
SHAPEFUZZ_KERNEL(ignores_strides, "Neg(x: f32[m, n]) -> y") {
  const auto x = shapefuzz::stable_tensor(call, "x"), y = shapefuzz::stable_tensor(call, "y");
  for (int64_t i = 0; i < x.numel(); ++i)
    y.mutable_data_ptr<float>()[i] = -x.const_data_ptr<float>()[i];
}
"""

WITH_DLPACK = """#include <stdexcept>
#include <shapefuzz/dlpack.hpp>
SHAPEFUZZ_KERNEL(neg, "Neg(x: f32[n]) -> y") {
  const auto x = shapefuzz::dl_tensor(call, "x"), y = shapefuzz::dl_tensor(call, "y");
  if (x->dtype.code != kDLFloat || x->dtype.bits != 32 || x->shape[0] == 7)
    throw std::invalid_argument("seven\\nis unlucky");
  for (int64_t i = 0; i < x->shape[0]; ++i)
    static_cast<float*>(y->data)[i] = -static_cast<float*>(x->data)[i * x->strides[0]];
}
"""


class Extensions(PythonKernels):
    def assert_found(self, file, expected, cases):
        only = [f"--only={name}" for name in expected]
        findings = self.fuzz(file, *only, cases=cases, status=1)
        for name, (kind, text) in expected.items():
            with self.subTest(name):
                self.assertEqual(findings[name]["kind"], kind)
                self.assertIn(text, findings[name]["message"])
        return findings

    def test_launchers_in_cpp(self):
        self.fuzz(IN_CPP, "--only=right_*")
        unsupported = {one["name"]: one["unsupported"] for one in self.results["targets"]}
        self.assertEqual(unsupported["right_launcher"], 0)
        self.assertEqual(unsupported["right_with_aten"], 0)
        self.assertGreater(unsupported["right_refusing_views"], 0)
        expected = {
            "overruns": ("memory", "wrote"),
            "skips_last": ("unwritten", "was never written"),
            "reads_unset": ("memory", "unset global memory reached y"),
            "ignores_strides": ("wrong-value", "y["),
            "refuses_odd_rows": ("rejected-valid", "rows must be even"),
            "reads_on_the_host": ("memory", "through a device pointer"),
            "mixes_devices": ("rejected-valid", "on the same device"),
            "ignores_the_stream": ("race", "cublasSgemm_v2 in the default stream"),
        }
        findings = self.assert_found(IN_CPP, expected, cases=200)
        self.assertIn("Fault::overrun", findings["overruns"]["source_line"])
        self.shapefuzz("fuzz", IN_CPP, "--only=needs_cublaslt", status=2)

    def test_launchers_from_python(self):
        self.fuzz(IN_PYTHON, "--only=right_*")
        expected = {
            "overruns": ("memory", "past the end of x"),
            "skips_last": ("unwritten", "never"),
            "wrong_at_one_size": ("wrong-value", "y[0]"),
            "ignores_the_stream": ("race", "a kernel in the default stream"),
            "overruns_a_local": ("memory", "stack-buffer-overflow"),
        }
        findings = self.assert_found(IN_PYTHON, expected, cases=200)
        self.assertIn("y[at] = -x[at]", findings["overruns"]["source_line"])
        said = self.shapefuzz("fuzz", IN_PYTHON, "--only=differentiates_inside", status=2)
        self.assertIn("recorded inside an extension", said)
        with mock.patch.dict(os.environ, LOADS_LATE="1"):
            self.fuzz(IN_PYTHON, "--only=right_result")

    def test_load_inline_against_a_module(self):
        self.fuzz(ROOT / "examples/torch/test_extension.py")

    def test_tensors_on_the_cpu_get_a_reproducer(self):
        Path("common.h").write_text("#include <shapefuzz/torch.hpp>\n")
        Path("test.cpp").write_text(ON_THE_CPU)
        findings = self.fuzz("test.cpp", status=1)
        self.assertEqual(list(findings), ["ignores_strides"])
        folder = Path("out", findings["ignores_strides"]["case"]).parent
        self.assertIn("passes once they are fixed", (folder / "report.md").read_text())

    def test_dlpack(self):
        Path("dlpack").mkdir()
        Path("dlpack/dlpack.h").symlink_to(ROOT / ".deps/torch/include/ATen/dlpack.h")
        Path("test.cpp").write_text(WITH_DLPACK)
        said = self.shapefuzz("fuzz", "test.cpp", "--cases=500", "--seed=1", "--", "-I.", status=1)
        self.assertIn("refused a valid case: seven\n", said)
        self.assertIn("1 new finding", said)


if __name__ == "__main__":
    unittest.main()
