"""Runs shapefuzz on Python files, and reads what it found."""

import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PAIR_FILES = [HERE / "pairs" / f"{name}.py" for name in ("memory", "ordering", "values")]


def search(program: Path, arguments: Sequence[str | Path]) -> dict[str, Any]:
    """Returns the run's findings.json."""
    with tempfile.TemporaryDirectory() as out:
        command = [program, "fuzz", *arguments, "--no-standalone", "--out", out]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode > 1:
            raise SystemExit(run.stdout + run.stderr)
        results: dict[str, Any] = json.loads(Path(out, "findings.json").read_text())
        return results


def first_failure(program: Path, arguments: Sequence[str | Path]) -> str | None:
    """Stops a search at its first failure, and returns that. An error counts as "error"."""
    with (
        tempfile.TemporaryDirectory() as out,
        subprocess.Popen(
            [program, "fuzz", *arguments, "--jobs=1", "--out", out],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as run,
    ):
        assert run.stdout is not None
        for line in run.stdout:
            if line.startswith("FOUND"):
                os.killpg(run.pid, signal.SIGKILL)
                return line.split(maxsplit=2)[2].strip()
        return None if run.wait() == 0 else "error"
