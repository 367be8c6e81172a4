"""The command lines of ./dev bench current, published and release."""

import argparse
from pathlib import Path

from . import current, published
from .subject import Subject, project_of


def run_one(options: argparse.Namespace) -> int:
    """Runs one of shapefuzz's commands on one test, with a release and its flags."""
    pins = options.pin or [project_of(options.test)["release"]]
    return Subject(options.program, options.test, pins).run(*options.arguments).returncode


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench")
    parser.add_argument("--program", type=Path, required=True, help="the shapefuzz to measure")
    parser.add_argument("--out", type=Path, required=True, help="gets each search's folder")
    commands = parser.add_subparsers(required=True)

    newest = commands.add_parser("current", description=current.__doc__)
    newest.set_defaults(run=current.measure)
    newest.add_argument("globs", nargs="*", default=["*"], help="tests by path, such as 'fla/*'")
    newest.add_argument("--cases", type=int, default=200, help="for each kernel")

    fixed = commands.add_parser("published", description=published.__doc__)
    fixed.set_defaults(run=published.measure)
    fixed.add_argument("globs", nargs="*", default=["*"], help="bugs by id, such as 'liger_*'")

    for command in (newest, fixed):
        command.add_argument("--seed", type=int, default=1)
        command.add_argument(
            "--jobs", type=int, help="searches at once; by default one for each core"
        )

    one = commands.add_parser("release", description=run_one.__doc__)
    one.set_defaults(run=run_one)
    one.add_argument("--pin", action="append", help="the release, if not that of project.toml")
    one.add_argument("test", type=Path)
    one.add_argument("arguments", nargs=argparse.REMAINDER, help="such as: replay case.json")

    options = parser.parse_args()
    status: int = options.run(options)
    return status


raise SystemExit(main())
