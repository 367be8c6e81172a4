"""Searches the newest releases, and compares the findings with each project's causes.tsv."""

import csv
import fnmatch
import os
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .subject import SearchError, Subject, project_of

FOLDER = Path(__file__).resolve().parents[1] / "current"


def causes_of(project: Path) -> list[dict[str, str]]:
    with open(project / "causes.tsv", newline="") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def surprises_in(options: Namespace, test: Path) -> tuple[int, int, list[str]]:
    """Returns the number of kernels, that of findings, and what causes.tsv does not account for."""
    subject = Subject(options.program, test, [project_of(test)["release"]])
    out = options.out / test.relative_to(FOLDER).with_suffix("")
    limits = [f"--cases={options.cases}", f"--seed={options.seed}"]
    try:
        results = subject.search(
            out, *limits, *([] if options.reproducers else ["--no-standalone"])
        )
    except SearchError as error:
        return 0, 0, [f"error: {error}"]
    labelled = {name for cause in causes_of(test.parent) for name in cause["kernels"].split()}
    failed = {finding["target"] for finding in results["findings"]}
    surprises = [f"{one['name']}: {one['error']}" for one in results["targets"] if one.get("error")]
    surprises += [f"{name} fails, and has no cause" for name in sorted(failed - labelled)]
    passed = {target["name"] for target in results["targets"]} - failed
    surprises += [f"{name} has a cause, and passes" for name in sorted(passed & labelled)]
    return len(results["targets"]), len(results["findings"]), surprises


def measure(options: Namespace) -> int:
    tests = [
        test
        for test in sorted([*FOLDER.glob("*/test_*.py"), *FOLDER.glob("*/*.cu")])
        if any(
            fnmatch.fnmatch(str(test.relative_to(FOLDER)), glob) for glob in options.globs or "*"
        )
    ]
    print("| Test | Kernels | Findings | Not in causes.tsv |\n|---|---|---|---|")
    with ThreadPoolExecutor(options.jobs or os.cpu_count()) as pool:
        rows = []
        for test, row in zip(tests, pool.map(lambda test: surprises_in(options, test), tests)):
            rows.append(row)
            cells = [str(test.relative_to(FOLDER)), str(row[0]), str(row[1]), "; ".join(row[2])]
            print("|", " | ".join(cells), "|", flush=True)
    kernels, findings = (sum(counts) for counts in zip((0, 0), *(row[:2] for row in rows)))
    print(f"\n{findings} findings in {kernels} kernels. Each search is in {options.out}")
    return int(any(row[2] for row in rows))
