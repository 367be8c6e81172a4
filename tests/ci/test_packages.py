"""./dev on a machine that has another version of LLVM's runtimes, as apt sees it."""

import os
import shutil
import unittest
from pathlib import Path

from support import ROOT, Repository, require

require(["apt-get"])

# apt only works out what it would do, to a machine that has these.
APT = """#!/bin/sh
[ "$1" != update ] || exit 0
exec /usr/bin/apt-get --simulate -o Dir::State::status="$PWD/status" -o Dir::Cache="$PWD" \\
  -o Dir::Cache::pkgcache=packages.bin "$@"
"""
OTHER_RUNTIME = """Package: {name}-0
Status: install ok installed
Version: 1
Architecture: all
Provides: {name}-x.y
Conflicts: {name}-x.y
Description: another version

"""


class Packages(Repository):
    def dev(self, commands, status):
        for name, text in (("apt-get", APT), ("dpkg-query", "#!/bin/sh\n"), ("sudo", '"$@"\n')):
            (self.scratch / name).write_text(text)
            (self.scratch / name).chmod(0o755)
        others = (OTHER_RUNTIME.format(name=name) for name in ("libomp", "libc++", "libunwind"))
        Path("status").write_text("".join(others))
        script = 'root=$0; . "$0/scripts/messages.sh"; . "$0/scripts/dependencies.sh"; ' + commands
        path = {"PATH": f"{self.scratch}:{os.environ['PATH']}"}
        return self.run_command("bash", "-ec", script, ROOT, env=os.environ | path, status=status)

    def test_a_package_that_would_remove_another_is_refused(self):
        self.assertIn("remove is disabled", self.dev("install_packages libomp5-19", status=2))

    def test_a_library_that_the_system_lacks_can_be_told(self):
        Path("kernels/old").mkdir(parents=True)
        for package, status in (("bash", 0), ("libarmnn-cpuref-backend0", 1)):
            Path("kernels/old/packages.txt").write_text(f"apt {package}\n")
            self.dev("root=.; is_offered old", status=status)

    def test_all_that_ci_needs_fits_beside_them(self):
        for folder in ("libomp", "libcxx", "cuda", "tools"):
            Path(folder).mkdir()
        Path("tools/.complete").touch()
        shutil.copy(ROOT / "cudasim/requirements.txt", "cuda")
        steps = "deps=.; install_build_packages; install_test_packages; install_tools"
        output = self.dev(steps, status=0)
        self.assertIn("Inst chromium", output)
        self.assertNotIn("Remv", output)


if __name__ == "__main__":
    unittest.main()
