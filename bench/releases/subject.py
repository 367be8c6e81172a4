"""Runs shapefuzz on one test file, against one release."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomllib

from .packages import fetched, package_name

SUPPORT = Path(__file__).resolve().parent / "support"


class SearchError(Exception):
    """shapefuzz could not do its job."""


def project_of(test: Path) -> dict[str, Any]:
    """Returns the project.toml beside a test.

    It may have the pin of the `release`, pins to put `beside` that, and the compiler's `flags`. In
    a flag, {NAME} stands for the folder of the package NAME.
    """
    return tomllib.loads(test.with_name("project.toml").read_text())


@dataclass(frozen=True)
class Subject:
    program: Path
    test: Path
    pins: Sequence[str]

    def run(
        self, command: str, *arguments: str | Path, output: int | None = None, seconds: int = 0
    ) -> subprocess.CompletedProcess[str]:
        """Interrupts shapefuzz after `seconds`, unless that is 0. It then saves what it has."""
        project = project_of(self.test)
        folders: dict[str, Path] = {}
        for pin in [*self.pins, *project.get("beside", [])]:
            folders.setdefault(package_name(pin), fetched(pin))
        flags = [flag.format_map(folders) for flag in project.get("flags", [])]
        path = [*map(str, folders.values()), str(SUPPORT), os.environ["PYTHONPATH"]]
        file: list[str | Path] = [self.test] if command == "fuzz" else ["--on", self.test]
        limit = ["timeout", "--foreground", "--preserve-status", "--signal=INT", str(seconds)]
        words = [
            *limit,
            self.program,
            command,
            *arguments,
            *file,
            *(["--", *flags] if flags else []),
        ]
        with tempfile.TemporaryDirectory() as cache:
            settings = {
                "PYTHONPATH": os.pathsep.join(path),
                # Each search pays for its own compilations.
                "TRITON_CACHE_DIR": cache,
                # ONNX Runtime's wheels would otherwise send usage statistics.
                "ORT_DISABLE_TELEMETRY": "1",
            }
            return subprocess.run(
                words,
                env=os.environ | settings,
                stdout=output,
                stderr=subprocess.STDOUT,
                errors="replace",
                check=False,
            )

    def search(self, out: Path, *arguments: str, seconds: int = 0) -> dict[str, Any]:
        """Returns the run's findings.json. What the run printed is kept beside its folder."""
        shutil.rmtree(out, ignore_errors=True)
        out.parent.mkdir(parents=True, exist_ok=True)
        run = self.run(
            "fuzz", *arguments, "--jobs=1", f"--out={out}", output=subprocess.PIPE, seconds=seconds
        )
        Path(f"{out}.log").write_text(run.stdout)
        if not (out / "findings.json").exists():
            raise SearchError(f"see {out}.log")
        results: dict[str, Any] = json.loads((out / "findings.json").read_text())
        return results

    def replay(self, case: Path, target: str) -> str:
        """Returns what shapefuzz says of the case."""
        return self.run("replay", case, f"--only={target}", output=subprocess.PIPE).stdout
