"""Runs a shapefuzz program, and judges each target from findings.json."""

import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .suites import ROOT, Suite


@dataclass(frozen=True)
class Finding:
    id: str
    description: str
    is_known: bool


@dataclass(frozen=True)
class Outcome:
    """What one run says of one target. One with an error and nothing new has neither colour."""

    findings: list[Finding]
    error: str

    @property
    def new(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.is_known]

    @property
    def is_red(self) -> bool:
        return bool(self.new)

    @property
    def is_green(self) -> bool:
        return not self.new and not self.error

    def __str__(self) -> str:
        lines = [f"{'known' if f.is_known else 'new'} {f.description}" for f in self.findings]
        lines += [f"error: {self.error}"] if self.error else []
        return "\n".join(lines) or "no finding"


@dataclass(frozen=True)
class Run:
    folder: Path
    outcomes: dict[str, Outcome]


def read_run(folder: Path) -> Run:
    results = json.loads((folder / "findings.json").read_text())
    outcomes = {t["name"]: Outcome([], t.get("error", "")) for t in results["targets"]}
    for found in results["findings"]:
        rule = found.get("rule") or "no rule"
        description = f"{found['id']} {found['kind']}: {found['message']} [{rule}]"
        outcomes[found["target"]].findings.append(Finding(found["id"], description, found["known"]))
    return Run(folder, outcomes)


@dataclass(frozen=True)
class Program:
    path: Path
    jobs: int
    uses_accept: bool

    def targets(self, glob: str) -> list[str]:
        listing = subprocess.check_output([self.path, "list", glob], text=True)
        return [line.split()[0] for line in listing.splitlines()]

    def fuzz(self, suite: Suite, seed: int, out: Path, known: list[Path]) -> Run:
        """Searches the suite. The command and what it printed are kept beside `out`."""
        command = [str(self.path), "fuzz"]
        if suite.files:
            command += [*map(str, suite.files), *(f"--only={name}" for name in suite.targets)]
        else:
            command += suite.targets
        command += [f"--cases={suite.cases}", f"--seed={seed}", f"--jobs={self.jobs}"]
        command += [f"--known={path}" for path in known]
        command += ["--no-standalone", f"--out={out}"]
        if suite.files:
            command += ["--", f"-I{ROOT}", *suite.flags]
        out.mkdir(parents=True)
        log = out.with_suffix(".log")
        with log.open("w") as stream:
            print(shlex.join(command), file=stream, flush=True)
            status = subprocess.call(command, stdout=stream, stderr=subprocess.STDOUT)
        if status in (0, 1, 2) and (out / "findings.json").exists():
            run = read_run(out)
            if status != 2 or any(outcome.error for outcome in run.outcomes.values()):
                return run
        sys.exit(f"{log.read_text()}\nshapefuzz ended with status {status}")

    def accept(self, runs: list[Run], folder: Path) -> list[Path]:
        """Accepts the last run's new findings, and returns what --known takes for all the runs'."""
        if not self.uses_accept:
            return [run.folder / "findings.json" for run in runs]
        last = runs[-1]
        if ids := [finding.id for outcome in last.outcomes.values() for finding in outcome.new]:
            command = [str(self.path), "accept", *ids, f"--from={last.folder}", f"--to={folder}"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return [folder] if folder.exists() else []
