"""The sets of targets that are fuzzed, each in one call."""

import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUFFIXES = {"cpu": "cpp", "cuda": "cu"}


@dataclass(frozen=True)
class Suite:
    name: str
    targets: list[str]
    cases: int
    files: tuple[Path, ...] = ()  # Bundled targets have none.
    flags: tuple[str, ...] = ()

    def narrowed(self, globs: list[str]) -> "Suite":
        kept = [name for name in self.targets if any(fnmatchcase(name, glob) for glob in globs)]
        return replace(self, targets=kept)

    def with_faults(self, *, first: bool, second: bool) -> "Suite":
        return replace(self, flags=(f"-DFIRST_FAULT={first:d}", f"-DSECOND_FAULT={second:d}"))


def declared(macro: str, file: Path) -> list[str]:
    return re.findall(rf"^{macro}\(\s*(\w+),", file.read_text(), re.MULTILINE)


def ways(device: str, cases: int) -> Suite:
    files = tuple(sorted((ROOT / "bench/known/ways").glob(f"*.{SUFFIXES[device]}")))
    targets = [name for file in files for name in declared("SHAPEFUZZ_KERNEL", file)]
    return Suite(device, targets, cases, files)


def faulty_forms(device: str, cases: int) -> list[Suite]:
    return [
        Suite(
            f"{device}-{file.stem}",
            [f"{name}_faulty" for name in declared("FAULT_PAIR", file)],
            cases,
            (file,),
        )
        for file in sorted((ROOT / "bench/faults" / device).glob(f"*.{SUFFIXES[device]}"))
    ]
