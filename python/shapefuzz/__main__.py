"""The `shapefuzz` command of a wheel. It runs the engine, with this Python for its workers."""

import os
import sys
from pathlib import Path


def program() -> Path:
    """A wheel has the engine inside the package. Elsewhere the package is inside the engine's."""
    package = Path(os.path.abspath(__file__)).parent
    root = package / "_installed" if (package / "_installed").exists() else package.parents[3]
    return root / "bin/shapefuzz"


def environment() -> dict[str, str]:
    return {"SHAPEFUZZ_PYTHON": sys.executable, **os.environ}


def main() -> None:
    os.execve(program(), ["shapefuzz", *sys.argv[1:]], environment())


if __name__ == "__main__":
    main()
