"""What the tests of Python kernels share."""

import os
from pathlib import Path

from support import BUILD, ROOT, Repository, give_up, results_in

PYTHON = ROOT / ".deps/torch/bin/python"
KERNELS = ROOT / "tests/python/kernels"
PAIRS = ROOT / "bench/python/pairs"

if not any(ROOT.glob(".deps/torch/lib/*/site-packages/triton")):
    give_up("PyTorch and Triton are missing: run ./dev build torch")

os.environ["TRITON_CACHE_DIR"] = str(BUILD / "tests/python/triton")
os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(BUILD / "tests/python/inductor")
os.environ["PYTHONDONTWRITEBYTECODE"] = "1"


class PythonKernels(Repository):
    def fuzz(self, *arguments, cases=200, status=0):
        """Returns each target's first finding, by the target's name."""
        limits = [f"--cases={cases}", "--seed=1", "--jobs=1"]
        self.output = self.shapefuzz("fuzz", *arguments, *limits, status=status)
        self.results = results_in("out")
        return {finding["target"]: finding for finding in reversed(self.results["findings"])}

    def write(self, text, name="test_kernel.py"):
        Path(name).write_text("import torch\nimport shapefuzz\n" + text)
        return name
