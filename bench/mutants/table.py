"""Prints the catch rates, with survivors classed by labels.tsv."""

import sys
from collections import Counter
from pathlib import Path

from .mutations import KINDS
from .results import CAUGHT, EXIT_2, NOT_COMPILED, SAME_CODE, SURVIVED, Result

LABELS = Path(__file__).with_name("labels.tsv")
MISSED = "missed"
UNEXPLAINED = "unexplained"
CLASSES = ["equivalent", "rounding", "outside", MISSED]
COLUMNS = [CAUGHT, MISSED, UNEXPLAINED, SAME_CODE, "equivalent", "rounding", "outside", EXIT_2]


def read_labels() -> dict[str, str]:
    labels = {}
    for number, line in enumerate(LABELS.read_text().splitlines(), 1):
        if line.startswith("#"):
            continue
        cells = line.split("\t")
        if len(cells) != 3 or cells[1] not in CLASSES or not cells[2] or cells[0] in labels:
            sys.exit(f"{LABELS}:{number}: expected a new id, one of {CLASSES}, and a sentence")
        labels[cells[0]] = cells[1]
    return labels


def print_row(name: str, classes: list[str]) -> None:
    counts = Counter(classes)
    judged = counts[CAUGHT] + counts[MISSED] + counts[UNEXPLAINED]
    rate = f"{counts[CAUGHT] / judged:.1%}" if judged else "-"
    cells = [name, rate, len(classes), *(counts[column] for column in COLUMNS)]
    print("|", " | ".join(map(str, cells)), "|")


def print_list(title: str, results: list[Result]) -> None:
    if results:
        print(f"\n{title}:", *sorted(results, key=lambda result: result.place), sep="\n")


def print_table(everything: list[Result]) -> None:
    labels = read_labels()

    def class_of(result: Result) -> str:
        return labels.get(result.id, UNEXPLAINED) if result.verdict == SURVIVED else result.verdict

    results = [result for result in everything if result.verdict != NOT_COMPILED]
    print_list(
        "Caught, but labelled as harmless",
        [r for r in results if r.verdict == CAUGHT and labels.get(r.id, MISSED) != MISSED],
    )
    print_list("Exit status 2", [r for r in results if r.verdict == EXIT_2])
    print_list("Missed", [r for r in results if class_of(r) == MISSED])
    print_list("Survivors to label", [r for r in results if class_of(r) == UNEXPLAINED])

    headings = ["", "Catch rate", "Mutants", *(column.capitalize() for column in COLUMNS)]
    print("\n|", " | ".join(headings), "|")
    print("|---" * len(headings) + "|")
    print_row("All", [*map(class_of, results)])
    for name in ("CPU", "CUDA", "Tiled"):
        print_row(name, [class_of(r) for r in results if name.lower() in r.group.split()])
    for kind in KINDS:
        print_row(kind.capitalize(), [class_of(r) for r in results if r.kind == kind])
    print(f"\nDropped because they did not compile: {len(everything) - len(results)}")
