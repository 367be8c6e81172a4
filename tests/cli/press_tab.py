"""Usage: press_tab.py SHELL PROGRAM LINE...

Types `shapefuzz LINE`, a tab and a return into the shell, which has read the file `script`. Prints
the words that the command was then given, with | between them.
"""

import os
import pty
import select
import sys
import time
from pathlib import Path

SHELLS = {
    "bash": (["bash", "--norc"], "source ./script"),
    "zsh": (["zsh", "--no-rcs"], "autoload compinit; compinit -u -D; source ./script"),
    "fish": (["fish", "--no-config"], "source ./script"),
}
RECORDER = """#!/bin/sh
[ "$1" != __complete ] || exec "$PROGRAM" "$@"
IFS='|'
echo "$*" > said.part && mv said.part said
"""


def enter(terminal: int, keys: str) -> str:
    said = Path("said")
    os.write(terminal, keys.encode() + b"\r")
    screen = b""
    deadline = time.monotonic() + 60
    while not said.exists():
        if time.monotonic() > deadline:
            sys.exit(f"{keys!r} ran nothing:\n{screen.decode(errors='replace')}")
        if select.select([terminal], [], [], 0.02)[0]:
            screen += os.read(terminal, 4096)
    words = said.read_text()
    said.unlink()
    return words


def main() -> None:
    shell, program, *lines = sys.argv[1:]
    command, loading = SHELLS[shell]
    Path("bin").mkdir()
    Path("bin/shapefuzz").write_text(RECORDER)
    Path("bin/shapefuzz").chmod(0o755)
    here = str(Path.cwd())
    path = f"{here}/bin:{os.environ['PATH']}"
    child, terminal = pty.fork()
    if child == 0:
        settings = {"HOME": here, "LANG": "C.UTF-8", "TERM": "vt100", "PROGRAM": program}
        os.execvpe(shell, command, {"PATH": path} | settings)
    enter(terminal, f"{loading}; shapefuzz ready")
    for line in lines:
        print(enter(terminal, f"shapefuzz {line}\t"), end="")
    os.close(terminal)
    os.waitpid(child, 0)


if __name__ == "__main__":
    main()
