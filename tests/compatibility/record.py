"""Has the released version (commit efb8267) write the files in released/.

    python3 tests/compatibility/record.py PREFIX/bin/shapefuzz

Of a finding's folder only case.json is kept, and of each corpus only a few files. They are kept as
it wrote them, except that the folder it ran in is cut from the paths in findings.json.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
CORPUS_FILES_KEPT = 4
SEARCH = "--seed 1 --jobs 1 --no-standalone"
NIGHT = f"nightly nightly.cpp --cases 400 {SEARCH} --state state"
# Each command, with the exit status that it should have.
COMMANDS = [
    (f"fuzz kernels.cpp --cases 1500 {SEARCH} --out run", 1),
    (f"fuzz schedule.cu --cases 200 {SEARCH} --out cuda", 1),
    (f"{NIGHT} -- -DFIRST_NIGHT", 1),
    (NIGHT, 0),
]


def record(program, work):
    for source in ("kernels.cpp", "nightly.cpp", "schedule.cu"):
        shutil.copy(HERE / source, work)
    for command, status in COMMANDS:
        if subprocess.run([program, *command.split()], cwd=work, check=False).returncode != status:
            sys.exit(f"'shapefuzz {command}' should have exited with {status}")

    shutil.rmtree(HERE / "released", ignore_errors=True)
    for corpus in (work / "state/corpus").iterdir():
        for file in sorted(corpus.iterdir())[CORPUS_FILES_KEPT:]:
            file.unlink()
    for folder in ("run", "cuda", "state"):
        for pattern in ("findings.json", "findings/*/case.json", "corpus/*/*"):
            for file in (work / folder).glob(pattern):
                copy = HERE / "released" / file.relative_to(work)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(file.read_bytes().replace(bytes(work) + b"/", b""))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(sys.argv[1]).resolve(), Path(scratch).resolve())
