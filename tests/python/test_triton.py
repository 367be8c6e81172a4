"""The Triton simulator passes right kernels, and finds each kind of fault at its line."""

import unittest
from pathlib import Path

from kernel_files import KERNELS, PAIRS, PythonKernels

PAIR_FILES = [PAIRS / f"{name}.py" for name in ("memory", "ordering", "values")]
ASSEMBLY = KERNELS / "triton_assembly.py"

KERNEL = """import triton
import triton.language as tl

@triton.jit
def kernel(x, y, N: tl.constexpr):
    at = tl.program_id(0)
    {}

@shapefuzz.kernel("Neg(x: f32[n] dense) -> y where 0 < n <= 4096", device="cuda")
def test_neg(x, n):
    y = torch.empty_like(x)
    kernel[(n,)](x, y, n)
    return y
"""


class Triton(PythonKernels):
    def test_right_kernels_pass(self):
        self.fuzz(KERNELS / "triton_features.py", cases=60)
        self.fuzz(*PAIR_FILES, "--only=*_right", cases=60)

    def test_faults_are_found_at_their_lines(self):
        expected = {
            "add_mask": ("memory", "mask=inside"),
            "concat_views": ("memory", "tl.store(y + at"),
            "descriptor_shape": ("memory", "x.load("),
            "stride_ignored": ("memory", "at * step"),
            "masked_lanes": ("unwritten", "values = tl.load("),
            "unset_accumulator": ("unwritten", "x.new_empty(cols)"),
            "zeroed_by_one_program": ("race", "tl."),
            "missing_barrier": ("race", "cols - 1 - at"),
            "early_unlock": ("race", "y + at"),
            "relaxed_flag": ("race", "totals + block"),
            "strict_assertion": ("crash", "tl.device_assert"),
        }
        only = [f"--only={name}_faulty" for name in expected]
        findings = self.fuzz(*PAIR_FILES[:2], *only, cases=100, status=1)
        for name, (kind, line) in expected.items():
            with self.subTest(name):
                self.assertEqual(findings[f"{name}_faulty"]["kind"], kind)
                self.assertIn(line, findings[f"{name}_faulty"]["source_line"])
        compile(
            Path("out", findings["add_mask_faulty"]["case"]).with_name("repro.py").read_text(),
            "repro.py",
            "exec",
        )

    def test_large_sizes_overflow_offsets_and_grids(self):
        def replay(op, target, *shapes):
            inputs = ", ".join(
                f'{{"dtype": "f32", "shape": {shape}, "values": 1}}' for shape in shapes
            )
            Path("case.json").write_text(f'{{"version": 1, "op": "{op}", "inputs": [{inputs}]}}')
            files = [f"--on={file}" for file in PAIR_FILES[:2]]
            return self.shapefuzz(
                "replay", "case.json", *files, f"--only={target}_faulty", status=1
            )

        output = replay("Stretch", "offset_overflow", [40000])
        self.assertIn("an int32 offset overflowed", output)
        self.assertIn("at * n // m", output)
        self.assertIn(
            "65536 programs along axis 1", replay("Mul", "grid_limit", [65536, 1], [65536, 1])
        )

    def test_each_autotune_config_is_a_variant(self):
        finding = self.fuzz(PAIR_FILES[2], "--only=one_config_faulty", status=1)[
            "one_config_faulty"
        ]
        self.assertIn("TILE=32, DEPTH=16", finding["message"])
        self.assertIn("autotune == 1", self.output)

    def test_compiling_is_rationed(self):
        self.fuzz(self.write(KERNEL.format("tl.store(y + at, -tl.load(x + at))")), cases=400)
        self.assertGreater(self.results["targets"][0]["discarded"], 0)

    def test_the_ration_of_compilations_holds_back_no_step_of_sizes(self):
        line = "tl.store(y + at, tl.load(x + at) * (1 if N > 2048 and N % 16 == 1 else -1))"
        self.fuzz(self.write(KERNEL.format(line)), "--no-standalone", "--fail-fast", status=1)
        self.assertIn("Neg with n = 2049", self.output)

    def test_an_operator_that_only_a_gpu_has_is_no_finding(self):
        test = (
            '@shapefuzz.kernel("Product(a: f16[2, k], b: f16[k, 2]) -> y: f32[2, 2]", device="cuda",'
            " reference=lambda a, b: a @ b)\ndef test_product(a, b):\n    return {}\n"
        )
        self.fuzz(self.write(test.format("torch.mm(a, b, out_dtype=torch.float32)")), cases=40)
        file = self.write(test.format("torch.cudnn_grid_sampler(a, b)"))
        self.assertIn("this needs a real GPU", self.shapefuzz("fuzz", file, "--cases=9", status=2))

    def test_masked_zeros_and_races_can_be_allowed_from_the_test(self):
        for option, kind, line in (
            (
                "masked_zeros=True",
                "unwritten",
                "tl.store(y + at, -tl.sum(tl.load(x + at + tl.arange(0, 2), mask=tl.arange(0, 2) < 1)))",
            ),
            (
                'allow_races=["test_kernel.py:9"]',
                "race",
                "tl.store(y + at, -tl.load(x + at)); tl.device_assert(tl.load(y) != 1e-30)",
            ),
        ):
            with self.subTest(option):
                test = KERNEL.format(line)
                self.assertEqual(
                    self.fuzz(self.write(test), "--no-standalone", cases=20, status=1)["test_neg"][
                        "kind"
                    ],
                    kind,
                )
                self.fuzz(
                    self.write(test.replace('device="cuda"', f'device="cuda", {option}')), cases=20
                )

    def test_accepting_masked_lanes_excuses_no_other_wrong_value(self):
        lanes = "tl.load(x + at + tl.arange(0, 2), mask=tl.arange(0, 2) < 1)"
        # The fault has a line of its own, so that the accepted line stays the same.
        store = f"total = tl.sum({lanes})\n    tl.store(y + at, -total + (N > {{}}))"
        file = self.write(KERNEL.format(store.format(4096)))
        finding = self.fuzz(file, "--no-standalone", cases=40, status=1)["test_neg"]
        self.shapefuzz("accept", finding["id"], "--from", "out", "--to", "known")
        self.fuzz(file, "--no-standalone", "--known=known", cases=40)
        self.write(KERNEL.format(store.format(8)))
        self.fuzz(file, "--no-standalone", "--known=known", cases=40, status=1)
        self.assertIn("wrong even with 0 there", self.output)

    def test_inline_assembly(self):
        self.fuzz(ASSEMBLY, "--only=right_*")
        findings = self.fuzz(ASSEMBLY, "--only=loses_the_sign", status=1)
        self.assertEqual(findings["loses_the_sign"]["kind"], "wrong-value")

    def test_what_is_not_simulated_stops_with_its_name_and_line(self):
        for name, feature in {
            "asks_for_its_thread": "inline assembly that uses memory or threads",
            "has_no_such_instruction": "the PTX instruction frobnicate.f32",
        }.items():
            output = self.shapefuzz("fuzz", ASSEMBLY, f"--only={name}", status=2)
            self.assertIn(f"triton_assembly.py:14: {feature} is not simulated", output)


if __name__ == "__main__":
    unittest.main()
