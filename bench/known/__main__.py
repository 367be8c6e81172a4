"""Measures what accepted findings excuse. docs/benchmarks.md has the method."""

import argparse
import os
import tempfile
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from . import parts
from .parts import Check
from .program import Program
from .suites import SUFFIXES, Suite, faulty_forms, ways

PARTS = ["second", "alone", "stable", "libraries", "released"]
LIBRARIES = ["onnxruntime", "torch"]


def words_from(choices: list[str], text: str) -> list[str]:
    words = text.split(",")
    if not set(words) <= set(choices):
        raise argparse.ArgumentTypeError(f"choose from {','.join(choices)}")
    return words


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench known", description=__doc__)
    add = parser.add_argument
    add("globs", nargs="*", default=["*"], metavar="GLOB", help="targets by name")
    add("--program", type=Path, required=True, help="the shapefuzz to measure")
    add("--parts", type=partial(words_from, PARTS), default="second,stable", help=",".join(PARTS))
    add("--device", type=partial(words_from, [*SUFFIXES]), default="cpu,cuda", help="cpu,cuda")
    add("--seed", type=int, default=1, help="of the first run; later runs take the next ones")
    add("--cases", type=int, default=5000, help="for each CPU kernel")
    add("--cuda-cases", type=int, default=500, help="for each CUDA kernel")
    add("--library-cases", type=int, default=2000, help="for each target of a library")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    add("--released", type=Path, metavar="PROGRAM", help="the earlier shapefuzz, for that part")
    add("--no-accept", action="store_true", help="pass whole runs to --known, without `accept`")
    add("--keep", type=Path, metavar="DIR", help="a new folder for the runs, but the libraries'")
    add("--verbose", action="store_true", help="print the findings behind each check")
    arguments = parser.parse_args()
    if arguments.released and "released" not in arguments.parts:
        arguments.parts.append("released")
    if "released" in arguments.parts and not arguments.released:
        parser.error("the part 'released' needs --released PROGRAM")
    if arguments.keep and any((arguments.keep / part).exists() for part in arguments.parts):
        parser.error(f"{arguments.keep} already holds runs of these parts")
    return arguments


def suites_of(part: str, program: Program, arguments: argparse.Namespace) -> list[Suite]:
    if part == "libraries":
        return [
            Suite(name, program.targets(f"{name}.*"), arguments.library_cases) for name in LIBRARIES
        ]
    cases = {"cpu": arguments.cases, "cuda": arguments.cuda_cases}
    if part in ("second", "alone"):
        return [ways(device, cases[device]) for device in arguments.device]
    return [suite for device in arguments.device for suite in faulty_forms(device, cases[device])]


def measure(part: str, arguments: argparse.Namespace, temporary: Path) -> Iterator[Check]:
    program = Program(arguments.program.absolute(), arguments.jobs, not arguments.no_accept)
    # A library's findings may be faults that its makers have not been told of.
    folder = (arguments.keep if arguments.keep and part != "libraries" else temporary) / part
    for whole in suites_of(part, program, arguments):
        suite = whole.narrowed(arguments.globs)
        if not suite.targets:
            continue
        job = (suite, arguments.seed, folder / suite.name)
        match part:
            case "second":
                yield from parts.second(program, *job)
            case "alone":
                yield from parts.alone(program, *job)
            case "stable":
                yield from parts.stays_green(program, program, *job)
            case "libraries":
                yield from parts.library(program, *job)
            case "released":
                released = Program(arguments.released.absolute(), arguments.jobs, uses_accept=False)
                yield from parts.stays_green(released, program, *job)


def show(check: Check) -> None:
    print(f"{check.target}: {check.row}? {'yes' if check.holds else 'NO'}")
    for run, outcome in check.evidence.items():
        print(textwrap.indent(str(outcome), f"    {run}: "), flush=True)


def print_table(part: str, rows: dict[str, list[Check]]) -> None:
    print(f"\n| {part} | Targets | Share | Exceptions |\n|---|---|---|---|")
    for row, checks in sorted(rows.items()):
        exceptions = [check.target for check in checks if not check.holds]
        held = len(checks) - len(exceptions)
        names = "" if ":" in row else ", ".join(exceptions)
        print(f"| {row} | {held} of {len(checks)} | {held / len(checks):.1%} | {names} |")
    print(flush=True)


def main() -> None:
    arguments = parse_arguments()
    for part in arguments.parts:
        rows = defaultdict(list)
        with tempfile.TemporaryDirectory() as temporary:
            for check in measure(part, arguments, Path(temporary)):
                rows[check.row].append(check)
                # A row with a colon counts again some of the checks of the row above it.
                if arguments.verbose and ":" not in check.row:
                    show(check)
        if rows:
            print_table(part, rows)
        else:
            print(f"{part}: no target matches")


if __name__ == "__main__":
    main()
