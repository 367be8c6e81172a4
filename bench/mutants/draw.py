"""Lists the mutants, and draws them from a seed."""

import hashlib
import random
from collections import defaultdict
from dataclasses import dataclass, replace

from .branches import dead_tokens, flags_of_right_forms
from .kernels import (
    TILED,
    Edit,
    Source,
    Target,
    all_targets,
    declarations_used,
    source,
    with_headers,
)
from .mutations import Site, sites

# A fifth of the mutants are tiled, and a third are CUDA.
SHARES = {"cpu": 17 / 30, "cuda": 7 / 30, "tiled cpu": 3 / 30, "tiled cuda": 3 / 30}


@dataclass(frozen=True)
class Mutant:
    id: str
    kind: str
    edit: Edit
    line: int
    line_text: str
    change: str
    targets: list[Target]  # Those that use the mutated code.

    @property
    def group(self) -> str:
        return ("tiled " if self.edit.file.startswith(TILED) else "") + self.targets[0].device


def make_mutant(file: Source, site: Site, replacement: str, targets: list[Target]) -> Mutant:
    text = file.code.text
    *earlier, lead = text[: site.start].split("\n")
    rest = text[site.start :].partition("\n")[0]
    line_text = (lead + rest).strip()
    old = " ".join(text[site.start : site.end].split())
    # The id outlasts edits to other lines. Lines with the same text are told apart by their order.
    repeats = [line.strip() for line in earlier].count(line_text)
    key = (file.path, line_text, repeats, len(lead.lstrip()), old, replacement)
    column = len(lead.lstrip()) + 1
    return Mutant(
        id=hashlib.sha256(repr(key).encode()).hexdigest()[:10],
        kind=site.kind,
        edit=Edit(file.path, site.start, site.end, replacement),
        line=len(earlier) + 1,
        line_text=line_text,
        change=(f"`{old}` to `{replacement}`" if replacement else f"drop `{old}`")
        + f" at {column}",
        targets=targets,
    )


def all_sites() -> list[list[Mutant]]:
    """Lists the mutants of each site that some right target uses."""
    users = defaultdict(list)
    dead: dict[str, set[int]] = {}
    for target in all_targets():
        for file, declaration in declarations_used(target):
            users[file.path, declaration].append(target)
    for path in dict.fromkeys(target.file for target in all_targets()):
        if path.startswith("bench/faults/"):
            files = with_headers(path)
            flags = flags_of_right_forms([file.code.text for file in files])
            for file in files:
                dead.setdefault(file.path, set()).update(dead_tokens(file.code, flags))
    return [
        [make_mutant(source(path), site, text, targets) for text in site.replacements]
        for (path, declaration), targets in users.items()
        for site in sites(source(path).code, declaration)
        if site.token not in dead.get(path, ())
    ]


def draw(seed: int) -> dict[str, list[Mutant]]:
    """Takes one mutant of each site. Each group's mutants, and their targets, are shuffled."""
    generator = random.Random(seed)
    shuffled = all_sites()
    generator.shuffle(shuffled)
    mutants = [generator.choice(site) for site in shuffled]
    mutants = [replace(m, targets=generator.sample(m.targets, len(m.targets))) for m in mutants]
    return {group: [each for each in mutants if each.group == group] for group in SHARES}


def quotas(count: int) -> dict[str, int]:
    counts = {group: round(count * share) for group, share in SHARES.items()}
    counts["cpu"] += count - sum(counts.values())
    return counts
