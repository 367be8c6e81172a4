"""The measurements. Each fuzzes one suite a few times, and yields checks of its targets."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .program import Outcome, Program
from .suites import Suite


@dataclass(frozen=True)
class Check:
    row: str  # The row of the table that counts it.
    target: str
    holds: bool
    evidence: dict[str, Outcome]  # By the name of the run.


def second(program: Program, suite: Suite, seed: int, folder: Path) -> Iterator[Check]:
    before = suite.with_faults(first=True, second=False)
    after = suite.with_faults(first=True, second=True)
    accepted = program.fuzz(before, seed, folder / "before", [])
    known = program.accept([accepted], folder / "known")
    unchanged = program.fuzz(before, seed + 1, folder / "unchanged", known)
    changed = program.fuzz(after, seed + 1, folder / "after", known)
    for target in suite.targets:
        old, same, new = (run.outcomes[target] for run in (accepted, unchanged, changed))
        yield Check("The first fault is found", target, old.is_red, {"before": old})
        if not old.is_red:
            continue
        evidence = {"before": old, "unchanged": same}
        yield Check("Unchanged, it stays green", target, same.is_green, evidence)
        evidence = {"before": old, "after": new}
        yield Check("Changed, it turns red", target, new.is_red, evidence)
        yield Check(f"Changed, it turns red: {target.split('_')[0]}", target, new.is_red, evidence)
        if same.is_green:
            yield Check("Changed, it turns red: was green unchanged", target, new.is_red, evidence)


def alone(program: Program, suite: Suite, seed: int, folder: Path) -> Iterator[Check]:
    right = program.fuzz(suite.with_faults(first=False, second=False), seed, folder / "right", [])
    for target, outcome in right.outcomes.items():
        yield Check("With neither fault, it passes", target, outcome.is_green, {"right": outcome})
    # A worsened fault has no part that could stand without the first.
    suite = suite.narrowed(["added_*", "widened_*"]).with_faults(first=False, second=True)
    if not suite.targets:
        return
    # This is the seed with which `second` searches the changed kernels.
    for target, outcome in program.fuzz(suite, seed + 1, folder / "alone", []).outcomes.items():
        yield Check("The second fault is found alone", target, outcome.is_red, {"alone": outcome})


def stays_green(
    writer: Program, reader: Program, suite: Suite, seed: int, folder: Path
) -> Iterator[Check]:
    """Checks that what `writer` finds excuses what `reader` finds with another seed."""
    accepted = writer.fuzz(suite, seed, folder / "first", [])
    known = writer.accept([accepted], folder / "known")
    again = reader.fuzz(suite, seed + 1, folder / "again", known)
    for target in suite.targets:
        old, new = accepted.outcomes[target], again.outcomes[target]
        yield Check("The fault is found", target, old.is_red, {"first": old})
        if old.is_red:
            yield Check("It stays green", target, new.is_green, {"first": old, "again": new})


def library(program: Program, suite: Suite, seed: int, folder: Path) -> Iterator[Check]:
    one = program.fuzz(suite, seed, folder / "first", [])
    two = program.fuzz(suite, seed + 1, folder / "second", program.accept([one], folder / "known"))
    known = program.accept([one, two], folder / "known")
    three = program.fuzz(suite, seed + 2, folder / "third", known)
    for target, last in three.outcomes.items():
        evidence = {"first": one.outcomes[target], "second": two.outcomes[target], "third": last}
        yield Check(f"{suite.name} stays green", target, last.is_green, evidence)
        if one.outcomes[target].is_red or two.outcomes[target].is_red:
            yield Check(f"{suite.name} stays green: had a finding", target, last.is_green, evidence)
