"""Offsets past 32 bits, in Triton's and PyTorch's kernels."""

import json
import unittest
from pathlib import Path

from kernel_files import KERNELS, PythonKernels

FILE = KERNELS / "large.py"


class Large(PythonKernels):
    def test_right_kernels_are_checked_past_both_overflows(self):
        self.fuzz(FILE, "--only=*_right", cases=25)
        largest = {one["name"]: one["largest"] for one in self.results["targets"]}
        for name in ("signed", "two_launches", "backward"):
            self.assertGreater(largest[f"{name}_right"]["rows"] * 4096, 2**32, name)
        self.assertGreater(largest["table_right"]["n"] * 4096, 2**32)

    def test_faults_shrink_to_their_thresholds(self):
        expected = {
            "signed": ("undefined", "rows * cols > 2^31"),
            "unsigned": ("unwritten", "rows * cols > 2^32"),
            "padded": ("undefined", "largest_offset >= 2^31"),
            "capped": ("unwritten", "rows > 2048"),
            "two_launches": ("wrong-value", "rows * cols > 2^32"),
            "persistent": ("undefined", "rows * cols > 2^31"),
            "table": ("wrong-value", "n * cols > 2^32"),
            "backward": ("undefined", "rows * cols > 2^31"),
            "on_the_cpu": ("wrong-value", "largest_offset >= 2^32"),
        }
        findings = self.fuzz(FILE, "--only=*_faulty", cases=25, status=1)
        for name, (kind, rule) in expected.items():
            with self.subTest(name):
                finding = findings[f"{name}_faulty"]
                self.assertEqual(finding["kind"], kind)
                folder = Path("out/findings", finding["id"])
                self.assertIn(f"fails when  {rule}", (folder / "report.md").read_text()[:3000])
                self.assertLess((folder / "case.json").stat().st_size, 12_000)
                compile((folder / "repro.py").read_text(), "repro.py", "exec")
        table = Path("out/findings", findings["table_faulty"]["id"], "case.json")
        self.assertIn("repeat", json.loads(table.read_text())["inputs"][0]["values"])
        self.shapefuzz("replay", table, "--on", FILE, "--only=table_faulty", status=1)
        self.shapefuzz("replay", table, "--on", FILE, "--only=table_right", status=0)

    def test_work_that_cannot_be_left_out_is_not_passed(self):
        self.fuzz(FILE, "--only=in_pytorch", cases=25, status=2)
        self.assertIn("PyTorch's neg would work on a large tensor", self.output)


if __name__ == "__main__":
    unittest.main()
