"""Runs shapefuzz on one test file, against one release."""

import os
import subprocess
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .packages import fetched, package_name

SUPPORT = Path(__file__).resolve().parent / "support"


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
        self, command: str, *arguments: str | Path, output: int | None = None
    ) -> subprocess.CompletedProcess[str]:
        project = project_of(self.test)
        folders: dict[str, Path] = {}
        for pin in [*self.pins, *project.get("beside", [])]:
            folders.setdefault(package_name(pin), fetched(pin))
        flags = [flag.format_map(folders) for flag in project.get("flags", [])]
        path = [*map(str, folders.values()), str(SUPPORT), os.environ["PYTHONPATH"]]
        file: list[str | Path] = [self.test] if command == "fuzz" else ["--on", self.test]
        return subprocess.run(
            [self.program, command, *arguments, *file, *(["--", *flags] if flags else [])],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path)},
            stdout=output,
            stderr=output,
            text=True,
            check=False,
        )
