"""docs/installing.md, from top to bottom, and the packages that it makes."""

import os
import re
import tarfile
import unittest
from pathlib import Path

from installation import SAMPLE, User, require_nvcc
from support import BUILD, ROOT, SOUND

require_nvcc()

PAGE = (ROOT / "docs/installing.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


class Manual(User):
    def test_its_cmake_is_the_sample_projects(self):
        sample = {line.strip() for line in (SAMPLE / "CMakeLists.txt").read_text().splitlines()}
        lines = set("".join(blocks("cmake")).splitlines())
        self.assertGreater(len(lines), 5)
        self.assertEqual(lines - sample, set())

    def test_its_commands_run(self):
        os.chdir(self.work)
        Path("build").symlink_to(BUILD)
        for name in ("examples", "corpus"):
            Path(name).symlink_to(ROOT / name)
        for code in blocks("cpp"):
            Path(re.match("// (.*)", code)[1]).write_text(code)
        # That build is done, and other tests are using it. pip keeps the real home's settings.
        script = "".join(blocks("sh")).replace("./dev build\n", "").replace("~/", f"{self.work}/")
        self.assertIn("[  PASSED  ] 1 test", self.run_command("bash", "-exc", script))

        (deb,) = Path("out/packages").glob("shapefuzz_*.deb")
        depends = self.run_command("dpkg-deb", "--field", deb, "Depends")
        for package in ("clang-", "lld-", "libllvm", "libprotobuf", "libonnx", "libfmt", "libhwy"):
            self.assertIn(package, depends)
        self.run_command("dpkg-deb", "--extract", deb, "deb")
        (tarball,) = Path("out/packages").glob("shapefuzz-*.tar.gz")
        with tarfile.open(tarball) as archive:
            archive.extractall("tarball")
        self.write_kernels(SOUND, file="k.cpp")
        for prefix in (Path("deb/usr"), *Path("tarball").iterdir()):
            listing = self.run_command(prefix / "bin/shapefuzz", "list")
            self.assertRegex(listing, r"armnn\.Add +unavailable")
            self.run_command(prefix / "bin/shapefuzz", "fuzz", "cpu.Add", "k.cpp", "--cases", "50")


if __name__ == "__main__":
    unittest.main()
