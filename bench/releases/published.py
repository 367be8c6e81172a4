"""Searches the release before each published fix, and tries what it finds on the release after."""

import csv
import fnmatch
import os
import re
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from .subject import SearchError, Subject

FOLDER = Path(__file__).resolve().parents[1] / "published"
MAX_CPU_SECONDS = 60
ENDS_THE_CALL = {"memory", "crash", "undefined", "race", "launch", "hang", "rejected-valid"}
# Each has its options, and a limit on its seconds that counts the work on findings too. The second
# is for a fault that takes longer, or that is behind another.
SEARCHES = ((["--time=5", "--fail-fast"], 200), (["--time=40"], 480))

Bug = dict[str, str]


def is_gone(release: Subject, finding: dict[str, Any], out: Path) -> bool:
    """Whether the finding's case passes. A fault that ended the call is gone if the call returns."""
    said = release.replay(out / finding["case"], finding["target"])
    other = re.search(r"^FAIL \S+ +(\S+)", said, re.MULTILINE)
    returns = ": undecided:" in said or (other is not None and other[1] not in ENDS_THE_CALL)
    return "1 passed, 0 failed" in said or (finding["kind"] in ENDS_THE_CALL and returns)


def fixed_finding(options: Namespace, bug: Bug) -> dict[str, Any] | None:
    """Returns the first finding in the earlier release whose case passes in the later one."""
    before, after = (
        Subject(options.program, FOLDER / bug["test"], [bug[when], *bug["beside"].split()])
        for when in ("before", "after")
    )
    out = options.out / bug["id"]
    for limits, seconds in SEARCHES:
        common = ["--large", "--no-standalone", f"--seed={options.seed}"]
        results = before.search(out, *limits, *common, seconds=seconds)
        found: list[dict[str, Any]] = results["findings"]
        for finding in sorted(found, key=lambda finding: finding["cpu_seconds_to_find"]):
            is_in_time = finding["cpu_seconds_to_find"] <= MAX_CPU_SECONDS

            # A release may mend other faults too, so the finding must be like the report.
            is_the_bug = re.match(bug["shows_as"], "{kind} {call} {message}".format_map(finding))
            if is_in_time and is_the_bug and is_gone(after, finding, out):
                return finding
    return None


def row_of(options: Namespace, bug: Bug) -> list[str]:
    try:
        finding = fixed_finding(options, bug)
    except SearchError as error:
        return [bug["id"], bug["language"], f"error: {error}", ""]
    if finding is None:
        return [bug["id"], bug["language"], "missed", ""]
    rule = f" when {finding['rule']}" if finding["rule"] not in ("", "always") else ""
    seconds = f"{finding['cpu_seconds_to_find']:.1f}"
    return [bug["id"], bug["language"], finding["kind"] + rule, seconds]


def measure(options: Namespace) -> int:
    with open(FOLDER / "bugs.tsv", newline="") as table:
        bugs = [
            bug
            for bug in csv.DictReader(table, delimiter="\t")
            if any(fnmatch.fnmatch(bug["id"], glob) for glob in options.globs)
        ]
    print("| Bug | Language | Finding | CPU-seconds |\n|---|---|---|---|")
    found = 0
    with ThreadPoolExecutor(options.jobs or os.cpu_count()) as pool:
        for row in pool.map(lambda bug: row_of(options, bug), bugs):
            print("|", " | ".join(row), "|", flush=True)
            found += bool(row[-1])
    print(f"\nFound {found} of {len(bugs)}. Each search is in {options.out}")
    return 0
