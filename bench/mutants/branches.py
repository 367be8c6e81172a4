"""Finds the code that only the faulty form of a pair can run."""

import re
from collections.abc import Iterator

from .tokens import Code

EXPRESSION_ENDS = (",", ";", "?", ":", "=", "+=", "return")


def flags_of_right_forms(texts: list[str]) -> dict[str, bool]:
    """Gives the values of `is_faulty`, and of the template parameters that it is passed to."""
    text = "\n".join(texts)
    flags = {"is_faulty": False, "false": False, "true": True}
    pattern = r"template <(bool \w+(?:, bool \w+)*)>\n[^(]*?(\w+)\("
    # A template is defined before its callers, so going backwards meets the callers first.
    for parameters, function in reversed(re.findall(pattern, text)):
        for arguments in re.findall(rf"\b{function}<([!\w, ]+)>", text):
            for name, argument in zip(re.findall(r"bool (\w+)", parameters), arguments.split(", ")):
                if argument.lstrip("!") in flags:
                    flags[name] = flags[argument.lstrip("!")] != argument.startswith("!")
    del flags["false"], flags["true"]
    return flags


def matching_colon(code: Code, question: int) -> int:
    index = code.find(("?", ":"), question + 1)
    while code.words[index] == "?":
        index = code.find(("?", ":"), matching_colon(code, index) + 1)
    return index


def branch_not_taken(code: Code, before: int, after: int, value: bool) -> range:
    """Takes a condition that lies between two tokens, and always has this value."""
    words = code.words
    if words[after] == "?":
        colon = matching_colon(code, after)
        return range(colon, code.find((",", ";"), colon)) if value else range(after, colon)
    if words[before - 1] != "if":
        return range(0)
    end = code.statement_end(after + 1)
    if not value:
        return range(after, end + 1)
    return range(end + 1, code.statement_end(end + 2) + 1) if words[end + 1] == "else" else range(0)


def dead_tokens(code: Code, flags: dict[str, bool]) -> Iterator[int]:
    """Yields what cannot run or cannot matter, and the operators that join a flag to the rest."""
    words = code.words
    for index, word in enumerate(words):
        if word not in flags or words[index - 1] == "bool":
            continue
        is_negated = words[index - 1] == "!"
        value = flags[word] != is_negated
        left, right = index - 1 - is_negated, index + 1
        yield from range(left + 1, right)
        yield from (side for side in (left, right) if words[side] in ("&&", "||"))
        if words[left] == "<" or words[right] == ">":
            continue
        before, after = code.find(EXPRESSION_ENDS, left, -1), code.find(EXPRESSION_ENDS, right)
        term_ends = (*EXPRESSION_ENDS, "||")
        term = code.find(term_ends, left, -1), code.find(term_ends, right)
        if not value:
            yield from range(term[0] + 1, term[1])
        if term == ((left, right) if value else (before, after)):
            yield from range(before + 1, after)
            yield from branch_not_taken(code, before, after, value)
