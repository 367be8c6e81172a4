"""The changes that can be made at each place in a declaration."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .declarations import Declaration
from .tokens import Code

KINDS = ["arithmetic", "relational", "logical", "constant", "loop bound", "statement", "barrier"]
OPERATORS = {
    "arithmetic": {
        "+": ["-"],
        "-": ["+"],
        "*": ["+", "/"],
        "/": ["*", "%"],
        "%": ["/"],
        "+=": ["-=", "="],
        "-=": ["+=", "="],
        "*=": ["/=", "="],
        "/=": ["*=", "="],
        "%=": ["/="],
        "<<": [">>"],
        ">>": ["<<"],
        "&": ["|"],
        "|": ["&"],
        "^": ["|"],
    },
    "relational": {
        "<": ["<=", ">"],
        "<=": ["<", "=="],
        ">": [">=", "<"],
        ">=": [">", "=="],
        "==": ["!="],
        "!=": ["=="],
    },
    "logical": {"&&": ["||"], "||": ["&&"]},
}
# A loop's condition is changed to give one more turn, or one fewer.
LOOP_CONDITIONS = {"<": ["<=", "+ 1 <"], "<=": ["<", "- 1 <="], ">": [">=", "- 1 >"], ">=": [">"]}
BARRIERS = ("__syncthreads", "__syncwarp", "__threadfence")
# A dropped declaration would not compile, and a dropped result has no meaning.
NOT_DROPPED = re.compile(
    r"(if|for|while|do|switch|else|case|default|decltype)\b | return\s | [{};\[]"
    r"| (?!throw|delete)[\w:]+ (<.*?>)? [*&]* \s+ [\w\[]",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Site:
    token: int
    start: int  # These two are offsets in the text.
    end: int
    kind: str
    replacements: list[str]


def other_constants(word: str) -> list[str]:
    if word in ("true", "false"):
        return ["false" if word == "true" else "true"]
    if match := re.fullmatch(r"(0x[\da-fA-F']+|[\d']+)([uUlL]*)", word):
        value = int(match[1].replace("'", ""), 0)
        spell = hex if word.startswith("0x") else str
        return [spell(value + 1) + match[2], spell(value - 1) + match[2] if value else "(-1)"]
    if word[0].isdigit():
        digits = word.rstrip("fF")
        real = float.fromhex(digits) if digits.startswith("0x") else float(digits)
        others = [real * 2, real * 1.01] if real else [1.0]
        return [f"{other:#.9g}{word[len(digits) :]}" for other in others]
    return []


def token_changes(code: Code, index: int, bounds_a_loop: bool) -> tuple[str, list[str]]:
    word = code.words[index]
    if code.is_binary(index):
        if bounds_a_loop and word in LOOP_CONDITIONS:
            return "loop bound", LOOP_CONDITIONS[word]
        for kind, table in OPERATORS.items():
            if word in table:
                return kind, table[word]
    if word in ("-", "!"):
        return "arithmetic" if word == "-" else "logical", [""]
    return "loop bound" if bounds_a_loop else "constant", other_constants(word)


def loop_bounds(code: Code, body: range) -> Iterator[int]:
    """Yields the tokens of each loop's start and condition."""
    for index in body:
        if code.words[index] == "for":
            first = code.find(";", index + 2)
            yield from range(index, code.find(";", first + 1) if code.words[first] == ";" else 0)
        elif code.words[index] == "while":
            yield from range(index, code.partner[index + 1])


def starts_statement(code: Code, index: int, declaration: Declaration) -> bool:
    words = code.words
    enclosing = code.find((), index - 1, -1)
    if words[enclosing] != "{" or (declaration.is_class and enclosing == declaration.body.start):
        return False
    if words[index - 1] == ")":
        return words[code.partner[index - 1] - 1] in ("if", "for", "while", "constexpr")
    if words[index - 1] == "}":
        return words[index].isidentifier() or words[index] in ("*", "++", "--")
    return words[index - 1] in (";", "{", "else")


def sites(code: Code, declaration: Declaration) -> Iterator[Site]:
    bounds = set(loop_bounds(code, declaration.body))
    for index in declaration.body[1:-1]:
        token = code.tokens[index]
        kind, replacements = token_changes(code, index, index in bounds)
        if replacements:
            yield Site(index, token.start, token.end, kind, replacements)
        if starts_statement(code, index, declaration):
            last = code.tokens[code.find(";", index)]
            if last.text == ";" and not NOT_DROPPED.match(code.text[token.start : last.end]):
                kind = "barrier" if token.text in BARRIERS else "statement"
                yield Site(index, token.start, last.start, kind, [""])
