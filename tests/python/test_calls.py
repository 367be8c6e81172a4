"""How Python kernels are called, and how their failures are reported."""

import os
import unittest
from pathlib import Path

from kernel_files import KERNELS, PYTHON, PythonKernels

NEG = '@shapefuzz.kernel("Neg(x: f32[n]) -> y"{})\ndef test_neg({}):\n    {}\n'


def neg(body="return -x", options="", parameters="x"):
    return NEG.format(options, parameters, body)


class Calls(PythonKernels):
    def test_right_kernels_pass(self):
        self.fuzz(KERNELS / "calls.py", "--only=right_*")
        declined = {one["name"] for one in self.results["targets"] if one["unsupported"]}
        self.assertIn("right_refusing_views", declined)

    def test_each_failure_has_its_kind_its_line_and_a_reproducer(self):
        expected = {
            "refuses_a_promised_view": ("rejected-valid", "contiguous only"),
            "misreads_a_view": ("wrong-value", None),
            "widens_the_type": ("wrong-shape", None),
            "changes_its_input": ("input-changed", None),
            "crashes": ("crash", "string_at"),
            "exits": ("crash", "sys.exit"),
            "loses_a_gradient": ("wrong-value", None),
        }
        only = [f"--only={name}" for name in expected]
        findings = self.fuzz(KERNELS / "calls.py", *only, cases=40, status=1)
        for name, (kind, line) in expected.items():
            with self.subTest(name):
                self.assertEqual(findings[name]["kind"], kind)
                if line:
                    self.assertIn(line, findings[name]["source_line"])
                # A reproducer is kept only if it fails, and this Python has no shapefuzz.
                self.assertTrue(Path("out", findings[name]["case"]).with_name("repro.py").exists())
        self.assertIn("autograd gave no grad_b", findings["loses_a_gradient"]["message"])

    def test_a_gradient_may_come_back_as_a_view(self):
        self.fuzz(KERNELS / "calls.py", "--only=misreads_a_gradients_view", status=1)
        self.assertIn("grad_y is not dense", self.output)

    def test_a_hang_has_its_line(self):
        findings = self.fuzz(
            KERNELS / "calls.py",
            "--only=never_*",
            "--timeout=0.2",
            "--no-standalone",
            cases=40,
            status=1,
        )
        self.assertEqual(findings["never_returns"]["kind"], "hang")
        self.assertEqual(findings["never_returns"]["source_line"], "time.sleep(1)")

    def test_a_finding_replays_and_its_reproducer_passes_once_it_is_fixed(self):
        file = self.write(neg("return x if len(x) == 3 else -x"))
        case = Path("out", self.fuzz(file, status=1)["test_neg"]["case"])
        self.shapefuzz("replay", case, "--on", file, status=1)
        self.write(neg())
        self.shapefuzz("replay", case, "--on", file)
        self.assertIn("no fault", self.run_command("sh", case.with_name("repro.sh")))

    def test_a_reports_example_needs_only_the_kernel(self):
        Path("ops.py").write_text("def neg(x):\n    return x if len(x) == 3 else -x\n")
        lines = (
            "'\\d'\nimport ops\nimport operator\ndef reference(x):\n    return operator.neg(x)\n"
        )
        file = self.write(lines + neg("return ops.neg(x)", ", reference=reference"))
        folder = Path("out", self.fuzz(file, status=1)["test_neg"]["case"]).parent
        example = (folder / "example.py").read_text()
        self.assertIn(example, (folder / "report.md").read_text())
        for left_out in ("shapefuzz", "operator", "reference", str(self.folder)):
            self.assertNotIn(left_out, example)

        moved = self.folder.rename(self.scratch / "moved")
        Path("example.py").write_text(example)
        self.assertIn("y[0] is", self.run_command(PYTHON, "example.py", status=1))
        self.run_command(PYTHON, moved / folder / "repro.py", status=3, cwd="/")
        Path("ops.py").write_text("def neg(x):\n    return -x\n")
        self.run_command(PYTHON, "example.py")

    def test_mistakes_in_a_test_are_errors_that_name_their_line(self):
        for text, message in (
            ("import no_such_module\n", "test_kernel.py:3: ModuleNotFoundError"),
            (neg("import no_such_module"), "test_kernel.py:5: ModuleNotFoundError"),
            (neg(parameters="x, size"), "test_kernel.py:3: test_neg takes 'size'"),
            (neg("-x"), "must return the torch arrays y, but returned: NoneType"),
            (
                neg(options=", reference=lambda x: x.atan()"),
                "test_kernel.py:3: there is no rule for the error bound of aten.atan",
            ),
            (neg(options=", reference=lambda x: x[None]"), "the reference gives y the shape [1, "),
            (
                neg("torch.cuda.memory_stats(); torch.cuda.init()", ', device="cuda"'),
                "test_kernel.py:5: this use of torch.cuda is not simulated",
            ),
        ):
            with self.subTest(message):
                output = self.shapefuzz("fuzz", self.write(text), "--cases=50", status=2)
                self.assertIn(message, output)

    def test_a_file_with_no_kernel_on_cuda_is_told_of_no_gpu(self):
        device = 'DEVICE = "cuda" if torch.cuda.is_available() else "cpu"\n'
        self.fuzz(self.write(device + neg("return -x.to(DEVICE)")))

    def test_compiling_is_no_hang(self):
        self.fuzz(KERNELS / "compiled.py", "--timeout=1", cases=100)
        # Inductor leaves what it has compiled in its cache.
        self.assertTrue(any(Path(os.environ["TORCHINDUCTOR_CACHE_DIR"]).rglob("*.so")))


class RealGpu(PythonKernels):
    """A GPU is mocked by putting PyTorch on the simulated device before the worker starts."""

    def test_it_must_be_there(self):
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
        file = self.write(neg(options=', device="cuda"'))
        self.assertIn("PyTorch finds none", self.shapefuzz("fuzz", file, "--device=gpu", status=2))

    def test_tensors_are_copied_both_ways_and_guarded(self):
        mock = "from shapefuzz import _cuda\n_cuda.simulate(True)\n_cuda.Device().__enter__()\n"
        in_place = '@shapefuzz.kernel("Neg(x: f16[m, n]) -> y over x", device="cuda")\ndef test_in_place(x):\n    x.neg_()\n'
        self.fuzz(self.write(mock + in_place), "--device=gpu", cases=100)
        stray = neg(
            "x.as_strided([1], [1], x.storage_offset() - 1).zero_(); return -x", ', device="cuda"'
        )
        output = self.shapefuzz(
            "replay", self.case_of_one(), "--on", self.write(mock + stray), "--device=gpu", status=1
        )
        self.assertIn("wrote beside an input", output)

    def case_of_one(self):
        Path("case.json").write_text(
            '{"version": 1, "op": "Neg", "inputs": [{"dtype": "f32", "shape": [1], "values": [1]}]}'
        )
        return "case.json"


if __name__ == "__main__":
    unittest.main()
