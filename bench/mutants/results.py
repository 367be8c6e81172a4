"""What became of each mutant, saved as a line of JSON as soon as it is known."""

import json
import threading
from dataclasses import asdict, dataclass
from pathlib import Path

from .draw import Mutant

CAUGHT = "caught"
SURVIVED = "survived"
SAME_CODE = "same code"
EXIT_2 = "exit 2"
NOT_COMPILED = "not compiled"


@dataclass(frozen=True)
class Result:
    id: str
    group: str
    kind: str
    place: str
    change: str
    line_text: str
    verdict: str
    detail: str

    def __str__(self) -> str:
        return f"{self.id} {self.place}: {self.change}\n    {self.line_text}\n    {self.detail}"


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.Lock()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("")

    def record(self, mutant: Mutant, verdict: str, detail: str = "") -> None:
        place = f"{mutant.edit.file}:{mutant.line}"
        facts = (mutant.id, mutant.group, mutant.kind, place, mutant.change, mutant.line_text)
        with self.lock, self.path.open("a") as stream:
            print(json.dumps(asdict(Result(*facts, verdict, detail))), file=stream)
            print(f"{mutant.id} {place} {verdict} {detail}"[:160], flush=True)


def read_results(path: Path) -> list[Result]:
    return [Result(**json.loads(line)) for line in path.read_text().splitlines()]
