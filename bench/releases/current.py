"""Searches the newest releases, and compares the findings with the causes in reports/found."""

import fnmatch
import os
import re
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from .subject import SearchError, Subject, project_of

FOLDER = Path(__file__).resolve().parents[1] / "current"
FOUND = FOLDER.parents[1] / "reports/found/current"


@dataclass
class Outcome:
    kernels: int = 0
    findings: int = 0
    # What the page of causes does not account for.
    remarks: list[str] = field(default_factory=list)


def listed_kernels(project: str) -> set[str]:
    rows = re.findall(rf"^\| {project} \|([^|]*)", (FOUND / "README.md").read_text(), re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(rows)))


def outcome_of(options: Namespace, test: Path) -> Outcome:
    subject = Subject(options.program, test, [project_of(test)["release"]])
    out = options.out / test.relative_to(FOLDER).with_suffix("")
    try:
        results = subject.search(
            out, f"--cases={options.cases}", f"--seed={options.seed}", "--no-standalone"
        )
    except SearchError as error:
        return Outcome(remarks=[f"error: {error}"])
    listed = listed_kernels(test.parent.name)
    failed = {finding["target"] for finding in results["findings"]}
    outcome = Outcome(len(results["targets"]), len(results["findings"]))
    for target in results["targets"]:
        name = target["name"]
        case = FOUND / test.parent.name / f"{name}.json"
        if target.get("error"):
            outcome.remarks.append(f"{name}: {target['error'].splitlines()[0]}")
        elif name in failed - listed:
            outcome.remarks.append(f"{name} fails, and is not listed")
        elif name in listed - failed:
            still_fails = case.exists() and "1 failed" in subject.replay(case, name)
            outcome.remarks.append(
                f"{name} {'fails only its stored case' if still_fails else 'passes'}"
            )
    return outcome


def measure(options: Namespace) -> int:
    names = sorted(
        str(test.relative_to(FOLDER))
        for test in [*FOLDER.glob("*/test_*.py"), *FOLDER.glob("*/*.cu")]
    )
    names = [name for name in names if any(fnmatch.fnmatch(name, glob) for glob in options.globs)]
    print("| Test | Kernels | Findings | Beside reports/found/current |\n|---|---|---|---|")
    kernels = findings = 0
    with ThreadPoolExecutor(options.jobs or os.cpu_count()) as pool:
        for name, one in zip(
            names, pool.map(lambda name: outcome_of(options, FOLDER / name), names)
        ):
            print(
                f"| {name} | {one.kernels} | {one.findings} | {'; '.join(one.remarks)} |",
                flush=True,
            )
            kernels, findings = kernels + one.kernels, findings + one.findings
    print(f"\n{findings} findings in {kernels} kernels. Each search is in {options.out}")
    return 0
