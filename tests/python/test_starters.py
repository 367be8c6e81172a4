"""`shapefuzz init` writes a Python test that fails until the kernel is called."""

import unittest
from pathlib import Path

from kernel_files import PythonKernels


class Starters(PythonKernels):
    def test_a_starter_fails_and_then_passes(self):
        for option in ("--python", "--triton"):
            with self.subTest(option):
                self.shapefuzz("init", "Softmax", option)
                file = Path("test_softmax.py")
                self.assertEqual('device="cuda"' in file.read_text(), option == "--triton")
                text = file.read_text()
                if option == "--python":
                    finding = self.fuzz(file, "--no-standalone", cases=20, status=1)["test_softmax"]
                    self.assertIn("no kernel is called yet", finding["message"])
                file.write_text(text[: text.index("raise Not")] + "return x.softmax(-1)\n")
                self.fuzz(file)
                file.unlink()


if __name__ == "__main__":
    unittest.main()
