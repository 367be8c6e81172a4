"""Splits C++ or CUDA that clang-format has laid out into tokens, and finds its brackets."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

# Comments and preprocessor lines give no token.
PATTERN = re.compile(
    r"""
    //.* | /\*[\s\S]*?\*/ | ^\#(?:\\\n|.)*
    | (?P<token>
        "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
        | \d(?:[eEpP][-+]|[\w.'])* | \w+
        | <<< | >>> | <<=? | >>=? | \+\+ | -- | -> | :: | && | \|\| | [-+*/%&|^<>=!]= | \S
    )
    """,
    re.VERBOSE | re.MULTILINE,
)
OPENING = ("(", "[", "{")
CLOSING = (")", "]", "}")


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int


class Code:
    """A file's text and tokens. Methods take and return indices of tokens."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [
            Token(m[0], m.start(), m.end()) for m in PATTERN.finditer(text) if m["token"]
        ]
        self.words = [token.text for token in self.tokens]
        self.partner: dict[int, int] = {}
        opened = []
        for index, word in enumerate(self.words):
            if word in OPENING:
                opened.append(index)
            elif word in CLOSING:
                self.partner[index] = opened.pop()
                self.partner[self.partner[index]] = index

    def level(self, start: int, step: int = 1) -> Iterator[int]:
        """Walks from `start` without entering brackets, as far as the one that encloses it."""
        inward, outward = (OPENING, CLOSING) if step > 0 else (CLOSING, OPENING)
        index = start
        while 0 <= index < len(self.words):
            yield index
            if self.words[index] in outward:
                return
            index = (self.partner[index] if self.words[index] in inward else index) + step

    def find(self, words: Container[str], start: int, step: int = 1) -> int:
        """Finds the next of the words on this level, or else the enclosing bracket."""
        index = start
        for index in self.level(start, step):
            if self.words[index] in words:
                break
        return index

    def statement_end(self, start: int) -> int:
        """Finds the last token of a statement."""
        word = self.words[start]
        if word == "{":
            return self.partner[start]
        if word not in ("if", "for", "while", "switch"):
            return self.find(";", start)
        end = self.statement_end(self.partner[self.find("(", start)] + 1)
        has_else = word == "if" and self.words[end + 1] == "else"
        return self.statement_end(end + 2) if has_else else end

    def is_binary(self, index: int) -> bool:
        """Tells an operator from a pointer's star or a template's bracket by the spaces round it."""
        token = self.tokens[index]
        is_spaced = self.text[token.start - 1].isspace() and self.text[token.end].isspace()
        return is_spaced and self.words[index - 1] != "template"
