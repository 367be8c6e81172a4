"""The installed tree, away from the checkout and from the place where it was put."""

import os
import re
import shutil
import unittest
from pathlib import Path

from installation import HAS_CUDA, User
from support import ROOT, SOUND, results_in

AWKWARD = 'it\'s "é", #1 $x'


class Installed(User):
    def test_nothing_leads_back_to_the_checkout(self):
        for file in self.install().rglob("*"):
            self.assertFalse(file.resolve().is_relative_to(ROOT), file)
            content = file.read_bytes() if file.is_file() else b""
            if content.startswith(b"\x7fELF"):
                self.assertNotIn(str(ROOT), self.run_command("readelf", "--dynamic", file), file)
            elif b"\0" not in content:
                self.assertNotIn(bytes(ROOT) + b"/", content, file)

    def test_bundled_kernels_have_their_sources(self):
        prefix = self.install(AWKWARD)
        program = prefix / "bin/shapefuzz"
        self.assertIn("torch.Softmax", self.run_command(program, "list"))
        # Without ASan the stray read shows only at a guard page, which few of the first cases have.
        options = ["--cases", "3000", "--jobs", "1", "--seed", "1"]
        self.run_command(program, "fuzz", "faults.sequence_last_zero_length", *options, status=1)
        source = prefix / "share/shapefuzz/kernels/faults/sequence_last_zero_length.cpp"
        self.assertTrue((self.check_finding("out", "memory", source) / "repro.cpp").exists())
        rebuilt = ["faults.sequence_last_zero_length", "--sanitizer", "thread", "--no-standalone"]
        self.run_command(program, "fuzz", *rebuilt, *options, status=1)

    @unittest.skipUnless(HAS_CUDA, "there is no CUDA toolkit")
    def test_cuda_runs_bundled_and_users_kernels(self):
        program = self.install(AWKWARD) / "bin/shapefuzz"
        users = ROOT / "examples/row_sums.cu"
        self.run_command(program, "fuzz", "cuda.Add", users, "--cases", "100", "--jobs", "1")
        self.assertEqual([target["cases"] for target in results_in("out")["targets"]], [100, 100])

    def test_completions_are_where_the_shells_look(self):
        prefix = self.install()
        for shell, file in {
            "bash": "bash-completion/completions/shapefuzz",
            "zsh": "zsh/vendor-completions/_shapefuzz",
            "fish": "fish/vendor_completions.d/shapefuzz.fish",
        }.items():
            script = self.run_command(prefix / "bin/shapefuzz", "completion", shell)
            self.assertEqual((prefix / "share" / file).read_text(), script)

    def test_llvm_may_be_elsewhere(self):
        program = self.install() / "bin/shapefuzz"
        self.write_kernels(SOUND)
        listing = [program, "list", "fuzz/kernels.cpp"]
        elsewhere = self.scratch / "llvm/bin"
        elsewhere.mkdir(parents=True)
        environment = os.environ | {"SHAPEFUZZ_LLVM": str(elsewhere)}
        refusal = self.run_command(*listing, env=environment, status=2)
        version = re.search(r"there is no clang (\d+) in SHAPEFUZZ_LLVM", refusal)[1]

        real = Path(shutil.which(f"clang++-{version}")).resolve().parent
        (elsewhere.parent / "lib").symlink_to(real.parent / "lib")
        (elsewhere / "ld.lld").symlink_to(real / "ld.lld")
        (elsewhere / "clang++").write_text(f'#!/bin/sh\ntouch used\nexec {real}/clang++ "$@"\n')
        (elsewhere / "clang++").chmod(0o755)
        self.assertIn("sound", self.run_command(*listing, env=environment))
        self.assertTrue(Path("used").exists())


if __name__ == "__main__":
    unittest.main()
