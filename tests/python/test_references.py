"""References in PyTorch and NumPy give bounds that hold right results, and not slightly wrong ones."""

import json
import re
import unittest
from pathlib import Path

from kernel_files import KERNELS, PythonKernels

FILE = KERNELS / "references.py"


class References(PythonKernels):
    def test_the_reference_itself_is_within_its_bounds(self):
        self.fuzz(FILE, "--only=*_right", cases=150)
        for target in self.results["targets"]:
            self.assertGreater(target["evidence"], target["elements"] / 4, target["name"])

    def test_an_error_of_a_thousandth_is_outside_them(self):
        def tensor(*data):
            return {"dtype": "f32", "shape": [2, 3], "values": data}

        inputs = [tensor(0.3, -1.7, 2.2, 1.4, 0.6, -0.9), tensor(0.7, 1.3, 1.9, 1.1, 0.6, 1.6)]
        Path("case.json").write_text(json.dumps({"version": 1, "op": "Own", "inputs": inputs}))
        only = ["--only=torch_*_faulty", "--only=numpy_*_faulty"]
        output = self.shapefuzz("replay", "case.json", "--on", FILE, *only, status=1)
        listed = re.findall(
            r"^(?:torch|numpy)_\w+_faulty", self.shapefuzz("list", FILE), re.MULTILINE
        )
        self.assertGreater(len(listed), 20)
        self.assertEqual(output.count("FAIL "), len(listed), output)


if __name__ == "__main__":
    unittest.main()
