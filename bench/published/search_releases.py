"""Searches the releases before and after each published fix in bugs.tsv, and prints a table."""

import argparse
import csv
import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def installed(releases: Path, package: str, version: str) -> Path:
    folder = releases / f"{package}-{version}"
    if not folder.exists():
        part = releases / "part"
        options = ["--quiet", "--no-deps", "--upgrade", "--root-user-action=ignore"]
        command = [sys.executable, "-m", "pip", "install", *options, f"--target={part}"]
        subprocess.run([*command, f"{package}=={version}"], check=True)
        part.rename(folder)
    return folder


def search(options: argparse.Namespace, bug: dict[str, str], version: str) -> str:
    """Returns the first finding's kind and time, or says that there was none."""
    out = options.out / f"{bug['kernel']}-{version}"
    release = installed(options.releases, bug["package"], version)
    command = [options.program, "fuzz", HERE / "tests" / bug["test"], f"--only={bug['kernel']}"]
    run = subprocess.run(
        [*command, f"--time={options.time}", f"--seed={options.seed}", "--jobs=1", f"--out={out}"],
        env=os.environ | {"PYTHONPATH": str(release)},
        capture_output=True,
        text=True,
        check=False,
    )
    if run.returncode > 1:
        return "error: " + run.stderr.strip().splitlines()[-1]
    findings = json.loads((out / "findings.json").read_text())["findings"]
    if not findings:
        return "no finding"
    return f"{findings[0]['kind']} after {findings[0]['cpu_seconds_to_find']:.1f} CPU-s"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench published", description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help="the shapefuzz to measure")
    parser.add_argument("--releases", type=Path, required=True, help="where they are installed")
    parser.add_argument("--out", type=Path, required=True, help="gets each search's folder")
    parser.add_argument("--time", type=float, default=5, help="seconds for each search")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| Report | Before the fix | After it |\n|---|---|---|")
    with open(HERE / "bugs.tsv", newline="") as table:
        for bug in csv.DictReader(table, delimiter="\t"):
            cells = [
                f"{bug[when]}: {search(options, bug, bug[when])}" for when in ("before", "after")
            ]
            print("|", " | ".join([bug["report"], *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
