"""An installation that has been moved, and the sample project as its user builds it."""

import json
import os
import shutil
from pathlib import Path

from support import BUILD, ROOT, Repository, give_up, results_in

SAMPLE = ROOT / "examples/cmake_project"
HAS_CUDA = not json.loads((BUILD / "lib/shapefuzz/backends/cuda.json").read_text())["unavailable"]


def require_nvcc():
    if not HAS_CUDA or not shutil.which("nvcc"):
        give_up("the sample project needs the whole CUDA toolkit, with nvcc on PATH")


class User(Repository):
    """Works in a plainly named folder, since CMake and nvcc cannot build in every one."""

    def setUp(self):
        super().setUp()
        self.work = self.scratch / "work"
        self.work.mkdir()

    def install(self, name="it's é"):
        self.run_command("cmake", "--install", BUILD, "--prefix", self.scratch / "first")
        return (self.scratch / "first").rename(self.scratch / name)

    def commit_the_checkout(self, repository):
        self.run_command("git", "init", "--quiet", "--bare", "--initial-branch=main", repository)
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-C", ROOT]
        git += ["-c", "commit.gpgsign=false", f"--git-dir={repository}", f"--work-tree={ROOT}"]
        (repository / "info").mkdir(exist_ok=True)
        (repository / "info/exclude").write_text(f"/{os.path.relpath(BUILD, ROOT)}/\n")
        self.run_command(*git, "add", "--all")
        self.run_command(
            *git, "commit", "--quiet", "--no-verify", "--allow-empty", "-m", "Snapshot"
        )
        return self.run_command(*git, "rev-parse", "HEAD").strip()

    def build(self, source, folder, *options):
        self.run_command("cmake", "-S", source, "-B", folder, "-DCMAKE_CXX_COMPILER=g++", *options)
        return self.run_command("cmake", "--build", folder)

    def ctest(self, folder, status=0):
        options = ["--output-on-failure", "--no-tests=error", "--label-regex", "shapefuzz"]
        return self.run_command("ctest", "--test-dir", folder, *options, status=status)

    def check_finding(self, out, kind, file):
        """Returns the finding's folder, once its reproducer has failed."""
        finding = results_in(out)["findings"][0]
        self.assertEqual(finding["kind"], kind)
        folder = (Path(out) / finding["case"]).parent
        self.assertIn(f"{file}:", (folder / "log.txt").read_text())
        self.run_command("sh", "-c", finding["reproduce"], cwd=folder, status=1)
        return folder

    def check_sample(self, folder, *options):
        self.build(SAMPLE, folder, "-DPLANT_FAULTS=ON", *options)
        self.assertIn("2 tests failed out of 2", self.ctest(folder, status=8))
        cpu = self.check_finding(folder / "fuzz_softmax.out", "memory", "softmax.cpp")
        self.assertTrue((cpu / "repro.cpp").exists())
        self.check_finding(folder / "fuzz_row_sums.out", "race", "row_sums.cu")

        self.build(SAMPLE, folder, "-DPLANT_FAULTS=OFF")
        self.assertIn("0 tests failed out of 2", self.ctest(folder))
