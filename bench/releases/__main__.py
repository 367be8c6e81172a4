"""The command line of ./dev bench release."""

import argparse
from pathlib import Path

from .packages import fetched
from .subject import Subject, project_of


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench")
    parser.add_argument("--program", type=Path, required=True, help="the shapefuzz to measure")
    commands = parser.add_subparsers(dest="command", required=True)
    fetch = commands.add_parser("fetch")
    fetch.add_argument("pins", nargs="+")
    one = commands.add_parser("release")
    one.add_argument("--pin", action="append", default=[])
    one.add_argument("test", type=Path)
    one.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if options.command == "fetch":
        for pin in options.pins:
            print(fetched(pin))
        return
    pins = options.pin or [project_of(options.test)["release"]]
    raise SystemExit(
        Subject(options.program, options.test, pins).run(*options.arguments).returncode
    )


main()
