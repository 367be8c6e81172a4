"""Rewrites PTX so that any one of its waits, fences and barriers can be removed or weakened.

A mutant is one place in the source, with all its inlined and unrolled copies. Building a kernel
takes most of a minute, so one build holds every mutant, and the variable `mutant` chooses one.
"""

import re
from dataclasses import dataclass
from pathlib import Path

SYNCHRONIZES = re.compile(
    r"(cp\.async\.(bulk\.)?(commit|wait)_|wgmma\.(fence|commit|wait)|bar(rier)?\.|fence\."
    r"|mbarrier\.(arrive|t\w+_wait))"
)
STATEMENT = re.compile(r"^([\s{]*)(@!?\S+\s+)?([a-z][^;]*);(.*)$")
LOCATION = re.compile(r"\s*\.loc\s+(\d+ \d+ \d+)(?:.*inlined_at (\d+ \d+ \d+))?")
ENTRY = re.compile(r"(\.entry [^{]*\{\n)")
# The first few callers tell the uses of a wrapper apart.
CALLERS_KEPT = 12


@dataclass(frozen=True)
class Mutant:
    opcode: str
    change: str
    # File numbers and lines, from the instruction outwards.
    chain: tuple[str, ...]


def changes_of(text: str) -> dict[str, str]:
    """Returns what may stand in the statement's place, by the name of the change."""
    opcode, _, operands = text.replace("\t", " ").partition(" ")
    if "_wait" in opcode and opcode.startswith("mbarrier"):
        return {"always true": f"setp.eq.u32 {operands.split(',')[0]}, 0, 0;"}
    changes = {"removed": ""}
    if "wait_group" in opcode:
        changes["one more pending"] = f"{opcode} {int(operands) + 1};"
    if opcode.startswith("barrier.cluster.arrive") and "relaxed" not in opcode:
        changes["relaxed"] = opcode.replace("arrive", "arrive.relaxed") + ";"
    return changes


def switched(guard: str, text: str, replacements: dict[int, str]) -> str:
    """Returns PTX that runs the replacement of the chosen mutant, or else the statement."""
    end = f"kept_{min(replacements)}"
    parts = ["{ .reg .pred chosen;"]
    if guard:
        opposite = f"@!{guard.strip()[1:]}".replace("!!", "")
        parts.append(f"{opposite} bra {end};")
    for number, replacement in replacements.items():
        parts.append(f"setp.eq.u32 chosen, %mutant, {number};")
        if replacement:
            parts.append(f"@chosen {replacement}")
        parts.append(f"@chosen bra {end};")
    return " ".join([*parts, f"{text}; {end}: }}"])


def rewrite(ptx: str) -> tuple[str, list[Mutant]]:
    """Returns the new text, and its mutants. They are numbered from 1, and 0 changes nothing."""
    numbers: dict[Mutant, int] = {}
    chains: dict[str, tuple[str, ...]] = {}
    chain: tuple[str, ...] = ()
    lines = []
    for line in ptx.splitlines():
        if location := LOCATION.match(line):
            chain = (location[1], *chains.get(location[2], ()))[:CALLERS_KEPT]
            chains[location[1]] = chain
        statement = STATEMENT.match(line)
        if not statement or not SYNCHRONIZES.match(statement[3]):
            lines.append(line)
            continue
        before, guard, text, after = statement.groups("")
        replacements = {
            numbers.setdefault(Mutant(text.split()[0], change, chain), len(numbers) + 1): new
            for change, new in changes_of(text.strip()).items()
        }
        lines.append(before + switched(guard, text, replacements) + after)
    prologue = ".reg .b32 %mutant; ld.const.u32 %mutant, [mutant];\n"
    return ENTRY.sub(rf"\1{prologue}", "\n".join(lines) + "\n"), list(numbers)


def place_of(mutant: Mutant, ptx: str) -> str:
    """Returns the lines that lead to the instruction, such as `barrier.h:12 < mainloop.hpp:34`."""
    files = dict(re.findall(r'\.file\s+(\d+) "([^"]+)"', ptx))
    places = [link.split() for link in mutant.chain]
    return " < ".join(f"{Path(files[file]).name}:{line}" for file, line, _ in places)
