"""pip installs from a Git URL, and from a wheel, and pytest then tests Triton kernels."""

import os
import shutil
import unittest
from pathlib import Path

from installation import User
from support import ROOT, give_up

PYTHON = ROOT / ".deps/torch/bin/python"
if not any(ROOT.glob(".deps/torch/lib/*/site-packages/triton")):
    give_up("PyTorch and Triton are missing: run ./dev build torch")

RIGHT = (ROOT / "examples/python/test_softmax.py").read_text()
FAULTY = RIGHT.replace('-float("inf")', "0.0")
NEEDS_A_GPU = RIGHT + '\nSCRATCH = torch.zeros(1, device="cuda")\n'


class Pip(User):
    def environment(self, name):
        """Makes a virtual environment that sees PyTorch, Triton and pytest, and returns its bin."""
        self.run_command(
            PYTHON, "-m", "venv", "--without-pip", "--system-site-packages", self.work / name
        )
        return self.work / name / "bin"

    def pytest(self, programs, *arguments, status):
        # A user of the wheel need have no compiler.
        variables = os.environ | {
            "SHAPEFUZZ_LLVM": "/nowhere",
            "TRITON_CACHE_DIR": str(self.work / "cache"),
        }
        del variables["PYTHONPATH"]
        command = [
            programs / "python",
            "-m",
            "pytest",
            "--shapefuzz-cases=200",
            "--shapefuzz-seed=1",
            "-rA",
        ]
        return self.run_command(*command, *arguments, env=variables, status=status)

    def test_both_ways(self):
        repository, cache = self.work / "shapefuzz.git", self.work / "pip"
        url = f"git+{repository.as_uri()}@{self.commit_the_checkout(repository)}"
        from_git, from_wheel = self.environment("from_git"), self.environment("from_wheel")
        # Unoptimised, the engine builds in half the time.
        options = ["--cache-dir", cache, "--config-settings", "cmake.build-type=None"]
        self.run_command(from_git / "python", "-m", "pip", "install", *options, url)
        # pip has kept the wheel that it built.
        (wheel,) = cache.rglob("shapefuzz-*-py3-none-*.whl")
        self.run_command(from_wheel / "python", "-m", "pip", "install", "--no-index", wheel)
        shutil.rmtree(repository)

        Path("test_right.py").write_text(RIGHT)
        Path("test_faulty.py").write_text(FAULTY)
        Path("test_import.py").write_text(NEEDS_A_GPU)
        output = self.pytest(from_git, "-n2", status=1)
        self.assertIn("PASSED test_right.py::test_softmax", output)
        self.assertIn("PASSED test_import.py::test_softmax", output)
        self.assertIn("FAILED test_faulty.py::test_softmax", output)
        self.assertRegex(output, r"FAIL test_softmax +wrong-value")

        output = self.pytest(from_wheel, "test_faulty.py", "test_right.py", status=1)
        self.assertIn("A case that failed before still fails", output)
        self.assertIn("PASSED test_right.py::test_softmax", output)
        Path("test_faulty.py").write_text(RIGHT)
        self.pytest(from_wheel, "test_faulty.py", status=0)
        self.assertIn(
            "test_softmax", self.run_command(from_wheel / "shapefuzz", "list", "test_right.py")
        )

        (program,) = from_wheel.parent.glob(
            "lib/*/site-packages/shapefuzz/_installed/bin/shapefuzz"
        )
        for line in self.run_command("ldd", program).splitlines():
            if any(name in line for name in ("fmt", "onnx", "protobuf")):
                self.assertIn("_installed", line)


if __name__ == "__main__":
    unittest.main()
