"""Stands in for nvcc: runs the real one, and puts the mutants into the PTX that it leaves.

python -m pipelines.nvcc REAL_NVCC FOLDER ARGUMENTS...

FOLDER gets a file, named after the kernel, that lists the mutants.
"""

import subprocess
import sys
from pathlib import Path

from pipelines.rewrite import place_of, rewrite


def main(nvcc: str, folder: str, *arguments: str) -> None:
    # Counting registers would only take time here.
    if "--cubin" in arguments:
        return
    if subprocess.run([nvcc, *arguments], check=False).returncode != 0:
        sys.exit(1)
    (file,) = Path(arguments[arguments.index("--keep-dir") + 1]).glob("*.ptx")
    ptx = file.read_text(encoding="utf-8")
    text, mutants = rewrite(ptx)
    file.write_text(text, encoding="utf-8")
    rows = [f"{one.opcode}\t{one.change}\t{place_of(one, ptx)}\n" for one in mutants]
    Path(folder, file.stem).write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
