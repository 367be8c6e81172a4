"""However a run ends, what it has shown is on disk, whole, and no worker is left."""

import json
import os
import random
import re
import signal
import subprocess
import time
import unittest
from pathlib import Path

from support import PROGRAM, Repository, add_kernel, results_in


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink() == folder and int(process.name) != os.getpid():
                found.append((process / "cmdline").read_text())
        except OSError:
            continue
    return found


class Kills(Repository):
    def setUp(self):
        super().setUp()
        wrong = [add_kernel(f"wraps_{n}", index=f"i % {n}") for n in range(2, 10)]
        stray = [add_kernel(f"overruns_{n}", count=f"n + (n % {n} == 1)") for n in range(2, 6)]
        self.write_kernels(*wrong, *stray)
        self.shapefuzz("list", "fuzz/kernels.cpp")

    def command(self, out):
        options = ["--time", "2", "--jobs", "2", "--out", out, "--no-standalone"]
        return [PROGRAM, "nightly", "fuzz/kernels.cpp", *options, "--state", f"{out}-state"]

    def check_remains(self, out, printed):
        shown = set(re.findall(r"findings/([\w-]+)/case.json", printed))
        for file in Path().glob(f"{out}*/**/*.json"):
            json.loads(file.read_text())
        if shown:
            self.assertLessEqual(shown, {finding["id"] for finding in results_in(out)["findings"]})
        for name in shown:
            for file in ("case.json", "report.md", "repro.sh"):
                self.assertTrue(Path(out, "findings", name, file).read_text().endswith("\n"))
        deadline = time.monotonic() + 20
        while processes_in(self.folder) and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertEqual(processes_in(self.folder), [])
        return shown

    def test_twenty_kills_at_random_moments(self):
        moments = random.Random(1)
        shown = 0
        for turn in range(20):
            how = [signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT][turn % 4]
            out = f"out{turn:02}"
            with subprocess.Popen(self.command(out), stdout=subprocess.PIPE, text=True) as run:
                # After so many findings, so that the moments are spread on any machine.
                printed = ""
                findings = moments.choice([0, 1, 1, 2, 3, 5, 12])
                while printed.count("case.json") < findings and (line := run.stdout.readline()):
                    printed += line
                time.sleep(moments.random() * 0.3)
                run.send_signal(how)
                printed += run.stdout.read()
            shown += len(self.check_remains(out, printed))
        self.assertGreater(shown, 20)

    def test_a_failure_is_saved_before_it_is_shrunk(self):
        # Every call after the first failure waits, so that shrinking never ends.
        self.write_kernels(
            "#include <unistd.h>\n#include <cstdio>\n#include <cstdlib>\n"
            'SHAPEFUZZ_KERNEL(stalls, "Neg(x: f32[n]) -> y where n > 0") {\n'
            '  if (access("failed", F_OK) == 0) pause();\n'
            '  std::fopen("failed", "w");\n'
            "  std::abort();\n}\n"
        )
        command = [PROGRAM, "fuzz", "fuzz/kernels.cpp", "--jobs", "1"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
            next(line for line in run.stdout if line.startswith("FOUND stalls crash"))
            run.kill()
        (finding,) = results_in("out")["findings"]
        self.assertEqual(json.loads(Path("out", finding["case"]).read_text())["op"], "Neg")
        self.assertIn("cannot be accepted", self.shapefuzz("accept", finding["id"], status=2))

    def test_a_full_disk(self):
        mount = 'mkdir -p disk && mount -t tmpfs -o size=100k tmpfs disk && "$@"; status=$?'
        keep = "cp -R disk/out out; exit $status"
        isolated = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
        if subprocess.run(
            [*isolated, mount + "; exit $status", "sh", "true"], check=False
        ).returncode:
            self.skipTest("this machine lets no test mount a small disk")
        printed = self.run_command(
            *isolated, f"{mount}; {keep}", "sh", *self.command("disk/out"), status=2
        )
        self.assertIn("No space left on device", printed)
        self.assertEqual(list(Path("out").glob("**/*.part")), [])
        self.assertTrue(self.check_remains("out", printed))


if __name__ == "__main__":
    unittest.main()
