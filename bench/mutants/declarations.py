"""Splits a file into the declarations of its namespaces."""

from collections.abc import Iterator
from dataclasses import dataclass

from .tokens import Code

TARGET_MACROS = ("SHAPEFUZZ_KERNEL", "FAULT_PAIR")
INFERENCE_MACROS = ("SHAPEFUZZ_SHAPE_INFERENCE", "FAULT_PAIR_SHAPE_INFERENCE")


@dataclass(frozen=True)
class Declaration:
    name: str  # That of a target's code is "target NAME", which no other code can mention.
    tokens: range
    body: range  # What may be mutated: no macro's arguments, and no function's parameters.
    is_class: bool


def after_template(code: Code, start: int) -> int:
    return code.find(">", start) + 1 if code.words[start] == "template" else start


def read_declaration(code: Code, start: int) -> Declaration:
    words = code.words
    head = after_template(code, start)
    opening = code.find(("{", "=", ";"), head)
    last = code.partner[opening] if words[opening] == "{" else code.find(";", opening)
    if words[last + 1 : last + 2] == [";"]:
        last += 1
    is_class = words[head] in ("struct", "class", "union")
    if words[head] in TARGET_MACROS + INFERENCE_MACROS:
        name = f"target {words[head + 2]}"
    elif is_class:
        name = words[head + 1]
    else:
        name = words[code.find(("(", "[", "{", "=", ";"), head) - 1]
    return Declaration(name, range(start, last + 1), range(opening, last + 1), is_class)


def declarations(code: Code) -> Iterator[Declaration]:
    index = 0
    while index < len(code.words):
        if code.words[index] == "namespace":
            index = code.find(("{", ";"), index) + 1
        elif code.words[index] == "}":
            index += 1
        else:
            declaration = read_declaration(code, index)
            yield declaration
            index = declaration.tokens.stop
