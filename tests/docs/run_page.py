"""Usage: run_page.py BUILD_FOLDER PAGE

Does what the page shows, from top to bottom, in a scratch folder that has the checkout's examples.
docs/extending.md lists the comments that say what each block is.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import ROOT, Block, Mistake, blocks_of, broken_links, prose_of

SKIPPED = 77
LAST_LINE = "-- the last line --"


def outline(line: str) -> str:
    """Without what a seed or the width of a table decides."""
    line = re.sub(r" +shrunk from .*", "", line)
    line = re.sub(r"-[0-9a-f]{4}\b", "-ID", line)
    return " ".join(re.sub(r"-?\d+([.,]\d+)*(e[-+]\d+)?", "0", line).split())


class Reader:
    def __init__(self, build: Path, folder: Path) -> None:
        self.build = build
        self.folder = folder
        self.printed: str | None = ""
        self.unused_files: set[str] = set()
        self.lacking: set[str] = set()
        for name in ("examples", "corpus"):
            shutil.copytree(ROOT / name, folder / name)
        (folder / "ci").symlink_to(ROOT / "ci")
        here = Path(__file__).resolve().parent
        self.environment = os.environ | {
            "PATH": f"{here}:{os.environ['PATH']}",
            "HOME": str(folder),
            "SHAPEFUZZ": str(here / "shapefuzz"),
            "SHAPEFUZZ_BUILD": str(build),
            "XDG_CACHE_HOME": str(build / "tests/docs/cache"),
        }

    def shell(self, script: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
        )

    def has_backend(self, name: str) -> bool:
        manifest = self.build / f"lib/shapefuzz/backends/{name}.json"
        return not json.loads(manifest.read_text())["unavailable"]

    def run(self, block: Block) -> None:
        if not re.fullmatch(r"((status \d|needs \w+)(, |$))*", block.detail):
            raise Mistake(f"'{block.detail}' is neither 'status N' nor 'needs BACKEND'")
        self.unused_files = {name for name in self.unused_files if name not in block.text}
        needed = re.findall(r"needs (\w+)", block.detail)
        if lacking := {name for name in needed if not self.has_backend(name)}:
            self.lacking |= lacking
            self.printed = None
            return
        *first, last = block.text.replace("\\\n", "").splitlines()
        result = self.shell("\n".join([*first, f"echo '{LAST_LINE}'", last]))
        status = re.search(r"status (\d)", block.detail)
        if LAST_LINE not in result.stdout or result.returncode != (int(status[1]) if status else 0):
            raise Mistake(f"a line ended with status {result.returncode}:\n{result.stdout}")
        self.printed = result.stdout

    def compare_output(self, block: Block) -> None:
        if self.printed is None:
            return
        printed = map(outline, self.printed.splitlines())
        for line in filter(None, block.text.splitlines()):
            # Each search goes on from the last, so the order counts.
            if outline(line) not in printed:
                raise Mistake(f"this was not printed:\n{line}\namong:\n{self.printed}")

    def write_file(self, block: Block) -> None:
        file = self.folder / block.detail
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(block.text)
        self.unused_files.add(block.detail)

    def compare_excerpt(self, block: Block) -> None:
        whole = " ".join((ROOT / block.detail).read_text().split())
        for paragraph in block.text.split("\n\n"):
            if " ".join(paragraph.split()) not in whole:
                raise Mistake(f"{block.detail} does not have:\n{paragraph}")

    def try_signatures(self, block: Block) -> None:
        kernels = [
            f'SHAPEFUZZ_KERNEL(kernel_{number}, "{signature}") {{}}\n'
            for number, signature in enumerate(block.text.splitlines())
        ]
        source = "#include <shapefuzz/shapefuzz.hpp>\n" + "".join(kernels)
        (self.folder / "signatures.cpp").write_text(source)
        self.run(Block(block.line, "run", "", "shapefuzz list signatures.cpp"))

    def check_names(self, text: str) -> None:
        """What is not run still names only commands and options that there are."""
        for command, rest in re.findall(
            r"(?:^|[`/])shapefuzz ([a-z]+)([^`\n]*)", text, re.MULTILINE
        ):
            usage = self.shell(f"shapefuzz help {command}")
            if usage.returncode != 0:
                raise Mistake(usage.stdout)
            for option in re.findall(r"--[a-z-]+", re.split(r" \[?-- ", rest)[0]):
                if not re.search(rf"[ ,]{option}\s", usage.stdout):
                    raise Mistake(f"{command} has no option {option}")
        for command in re.findall(r"\./dev ([a-z]+)", text):
            if f"\n  {command} " not in self.shell(f"bash '{ROOT}/dev' help").stdout:
                raise Mistake(f"./dev has no command {command}")

    def follow(self, block: Block) -> None:
        match block.kind, block.detail:
            case "run", _:
                self.run(block)
            case "output", "":
                self.compare_output(block)
            case "signatures", "":
                self.try_signatures(block)
            case "file", name if name:
                self.write_file(block)
            case "from", name if name:
                self.compare_excerpt(block)
            case "not run", reason if reason:
                print(f"line {block.line} is not run: {reason}")
                self.check_names(block.text)
            case _:
                raise Mistake("this block is neither run nor marked with a reason")


def read(build: Path, page: Path) -> set[str]:
    """Returns the backends for want of which blocks were left out."""
    if links := broken_links(page):
        raise Mistake(f"these links lead nowhere: {', '.join(links)}")
    with tempfile.TemporaryDirectory() as folder:
        reader = Reader(build, Path(folder))
        reader.check_names(" ".join(re.findall(r"`[^`]*`", prose_of(page))))
        for block in blocks_of(page):
            try:
                reader.follow(block)
            except Mistake as mistake:
                raise Mistake(f"line {block.line}: {mistake}") from None
    if reader.unused_files:
        raise Mistake(f"no command uses {', '.join(sorted(reader.unused_files))}")
    return reader.lacking


def main() -> None:
    build, page = (Path(word).resolve() for word in sys.argv[1:])
    try:
        lacking = read(build, page)
    except Mistake as mistake:
        sys.exit(f"{page}: {mistake}")
    if lacking:
        print(f"blocks were left out, for want of: {', '.join(sorted(lacking))}")
        sys.exit(1 if os.environ.get("CI") else SKIPPED)


if __name__ == "__main__":
    main()
