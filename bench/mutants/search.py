"""Searches one target with shapefuzz, until the first failure."""

import os
import re
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .modules import Module

FAILURE = re.compile(r"(?:FOUND|FAIL) \S+ +(.*)")


@dataclass(frozen=True)
class Outcome:
    status: int  # As shapefuzz's: 0 for a pass, 1 for a failure, and 2 if it could not tell.
    detail: str = ""


@dataclass(frozen=True)
class Searcher:
    program: Path
    seed: int
    timeout: float

    def search(self, module: Module, target: str, seconds: float) -> Outcome:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            command = [str(self.program), "fuzz", *module.files, f"--only={target}", "--jobs=1"]
            command += [f"--time={seconds}", f"--timeout={self.timeout}", f"--seed={self.seed}"]
            command += ["--no-standalone", f"--out={folder}/out", "--", *module.flags]
            # A run that is killed cannot remove its temporary files, so they go with this folder.
            with subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
                env=os.environ | {"TMPDIR": folder, "NO_COLOR": "1"},
                start_new_session=True,
            ) as process:
                assert process.stdout
                complaints = []
                for line in process.stdout:
                    if failure := FAILURE.match(line):
                        os.killpg(process.pid, signal.SIGKILL)
                        return Outcome(1, failure[1])
                    if line.startswith("shapefuzz:"):
                        complaints.append(line.strip())
        if process.returncode in (0, 1):
            return Outcome(process.returncode)
        return Outcome(2, " ".join(complaints) or f"status {process.returncode}")
