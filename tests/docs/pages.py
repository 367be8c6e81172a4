"""Reads the manual's pages: their fenced blocks, links and headings."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCED = re.compile(r"^(?:<!-- (.*) -->\n)? *(`{3,}|~{3,}).*\n((?:.*\n)*?) *\2$", re.MULTILINE)


class Mistake(Exception):
    """The page and the product disagree."""


@dataclass(frozen=True)
class Block:
    line: int
    # From the comment before it, as in `<!-- kind: detail -->`.
    kind: str
    detail: str
    text: str


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text()
    blocks = []
    for match in FENCED.finditer(text):
        kind, _, detail = (match[1] or "").partition(": ")
        blocks.append(Block(text.count("\n", 0, match.start(3)), kind, detail, match[3]))
    return blocks


def prose_of(page: Path) -> str:
    return FENCED.sub("", page.read_text())


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> list[str]:
    broken = []
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        if "://" in link:
            continue
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    return broken
