"""The right kernels: which code each target uses, and a source file that holds only that."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .declarations import Declaration, declarations
from .tokens import Code

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ["kernels/cpu", "kernels/cuda", "bench/faults/cpu", "bench/faults/cuda"]
TILED = "bench/mutants/tiled"
# The inner loops of kernels/cpu are compiled apart from the kernels, which reach them by one name.
VECTORS = "kernels/cpu/vectors.cpp"
VECTORS_ENTRY = "vector_loops"
INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)


@dataclass(frozen=True)
class Source:
    path: str  # From the checkout's root.
    code: Code
    declarations: list[Declaration]


@dataclass(frozen=True)
class Target:
    file: str
    name: str

    @property
    def device(self) -> str:
        return "cuda" if self.file.endswith(".cu") else "cpu"


@dataclass(frozen=True)
class Edit:
    file: str
    start: int
    end: int
    text: str


@cache
def source(path: str) -> Source:
    code = Code((ROOT / path).read_text())
    return Source(path, code, list(declarations(code)))


def is_mutated(path: str) -> bool:
    return str(Path(path).parent) in (*FOLDERS, TILED) and path != "kernels/cpu/vectors.hpp"


def all_targets() -> list[Target]:
    files = [file for folder in (*FOLDERS, TILED) for file in sorted((ROOT / folder).glob("*.c*"))]
    found = [
        Target(path, declaration.name.removeprefix("target "))
        for path in (str(file.relative_to(ROOT)) for file in files)
        for declaration in source(path).declarations
        if declaration.name.startswith("target ")
    ]
    return list(dict.fromkeys(found))


def with_headers(path: str) -> list[Source]:
    """Lists the headers that a file includes, of those that are mutated, and then the file."""
    headers = filter(is_mutated, INCLUDE.findall(source(path).code.text))
    found = {each.path: each for header in headers for each in with_headers(header)}
    return [*found.values(), source(path)]


@cache
def names_used(target: Target) -> frozenset[str]:
    """Follows mentions from the target's body. All of a name's overloads count as used."""
    names = {f"target {target.name}"}
    unused = [(file, each) for file in with_headers(target.file) for each in file.declarations]
    while used := [(file, each) for file, each in unused if each.name in names]:
        unused = [(file, each) for file, each in unused if each.name not in names]
        names.update(file.code.words[index] for file, each in used for index in each.tokens)
    return frozenset(names)


def declarations_used(target: Target) -> list[tuple[Source, Declaration]]:
    names = names_used(target)
    files = with_headers(target.file)
    used = [(file, each) for file in files for each in file.declarations if each.name in names]
    if VECTORS_ENTRY in names:
        used += [(source(VECTORS), each) for each in source(VECTORS).declarations]
    return used


def edited(text: str, edits: list[Edit]) -> str:
    """Makes the edits, and keeps each line's number."""
    for edit in sorted(edits, key=lambda edit: -edit.start):
        newlines = "\n" * text.count("\n", edit.start, edit.end)
        text = text[: edit.start] + edit.text + newlines + text[edit.end :]
    return text


def extract(targets: list[Target], mutation: Edit | None) -> str:
    """Gives the code that these targets of one file use, with its headers pasted in."""
    names = frozenset().union(*map(names_used, targets))
    parts = []
    for file in with_headers(targets[0].file):
        tokens = file.code.tokens
        edits = [
            Edit(file.path, tokens[each.tokens[0]].start, tokens[each.tokens[-1]].end, "")
            for each in file.declarations
            if each.name not in names
        ]
        if mutation and mutation.file == file.path:
            edits.append(mutation)
        parts.append(edited(file.code.text, edits))
    text = INCLUDE.sub(lambda line: "" if is_mutated(line[1]) else line[0], "".join(parts))
    text = text.replace("#pragma once", "")
    return text.replace('"bench/faults/pair.hpp"', '"bench/mutants/right_form.hpp"')
