"""Stores a run's findings for one library, as its page here accounts for them.

    python3 reports/found/store.py RUN LIBRARY

Each row of the table of causes in LIBRARY/README.md names its findings, and all of those get an
entry in findings.json. One of them keeps its case and its reproducer: the one that the row links
to, or else the first. Findings that no row names are listed: each is still to be traced, or is a
memory-safety fault that must stay out.
"""

import argparse
import json
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from slim import UnknownForm, slim

Finding = dict[str, Any]

# These describe one run on one machine. A baseline would also be hundreds more cases.
KEYS_LEFT_OUT = {"case", "reproduce", "baseline", "cpu_seconds_to_find", "seconds_to_investigate"}


@dataclass
class Cause:
    findings: list[str]
    # The finding whose case is stored.
    example: str
    # The name of its reproducer's file, if it has one.
    reproducer: str | None


def causes_on(page: str, library: str) -> list[Cause]:
    causes = []
    for row in re.findall(r"^\|.*", page.partition("\n## Causes\n")[2], re.MULTILINE):
        names = re.findall(r"`([\w.]+-[0-9a-f]{4}(?:-\d+)?)`", row)
        findings = [f"{library}.{name}" for name in names]
        if link := re.search(r"\]\(findings/([^/]+)/([^)]+)\)", row):
            causes.append(Cause(findings, link[1], link[2]))
        elif findings:
            causes.append(Cause(findings, findings[0], None))
    return causes


def files_of(cause: Cause, run: Path, folder: Path) -> dict[Path, str]:
    """Gives what is to be stored for a cause. A file that the run lacks stays as it is stored."""
    files = {}
    for name in filter(None, ["case.json", cause.reproducer]):
        place = Path("findings", cause.example, name)
        source = run / place if (run / place).exists() else folder / place
        if not source.exists():
            sys.exit(f"the page asks for {place}, which is neither in the run nor stored")
        text = source.read_text(encoding="utf-8")
        try:
            files[place] = text if name == "case.json" else slim(text, place.suffix, folder.name)
        except UnknownForm as error:
            sys.exit(f"slim.py cannot shorten {source}: {error}")
    return files


def entry_of(finding: Finding, has_case: bool) -> Finding:
    entry = {key: value for key, value in finding.items() if key not in KEYS_LEFT_OUT}
    if has_case:
        entry["case"] = f"findings/{finding['id']}/case.json"
        # A run's repro.sh names paths of its own machine.
        entry["reproduce"] = f"shapefuzz replay case.json --on {finding['target']}"
    return entry


def store(run: Path, folder: Path) -> None:
    causes = causes_on((folder / "README.md").read_text(encoding="utf-8"), folder.name)
    named = {name for cause in causes for name in cause.findings}
    examples = {cause.example for cause in causes}
    results = json.loads((run / "findings.json").read_text(encoding="utf-8"))

    entries = []
    for finding in results["findings"] + results.get("not_checked", []):
        if finding["id"] in named:
            entries.append(entry_of(finding, finding["id"] in examples))
        else:
            print("not on the page, so left out:", finding["id"], finding["kind"])
    if missing := named - {entry["id"] for entry in entries}:
        sys.exit(f"on the page, but not in the run: {', '.join(sorted(missing))}")

    # Everything is read before anything is replaced, so a mistake leaves the folder as it was.
    files: dict[Path, str] = {}
    for cause in causes:
        files |= files_of(cause, run, folder)
    lines = ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in entries)
    opening = f'{{"version": {results["version"]}, "targets": [], "findings": ['
    files[Path("findings.json")] = f"{opening}\n{lines}\n]}}\n"

    shutil.rmtree(folder / "findings", ignore_errors=True)
    for place, text in files.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a folder that fuzz or report wrote")
    parser.add_argument("library", help="its folder's name here")
    arguments = parser.parse_args()
    store(arguments.run, Path(__file__).parent / arguments.library)


if __name__ == "__main__":
    main()
