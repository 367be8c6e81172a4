"""Takes mutants through the steps, each of which costs more and has fewer mutants than the last."""

import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from .draw import Mutant
from .modules import Module, Variant, batches, compile_batch
from .results import CAUGHT, EXIT_2, NOT_COMPILED, SAME_CODE, SURVIVED, Journal
from .same_code import Comparer
from .search import Outcome, Searcher

Item = TypeVar("Item")
Value = TypeVar("Value")


@dataclass
class Experiment:
    searcher: Searcher
    comparer: Comparer
    journal: Journal
    work: Path
    jobs: int
    short_seconds: float
    full_seconds: float
    most_targets: int
    modules: dict[str, Module] = field(default_factory=dict)

    def in_parallel(self, task: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        with ThreadPoolExecutor(self.jobs) as pool:
            return list(pool.map(task, items))

    def variants(self, mutant: Mutant) -> list[Variant]:
        return [Variant(target, mutant) for target in mutant.targets[: self.most_targets]]

    def compile(self, variants: list[Variant]) -> None:
        def task(batch: list[Variant]) -> dict[str, Module]:
            return compile_batch(self.searcher.program, batch, self.work)

        for modules in self.in_parallel(task, batches(variants)):
            self.modules |= modules

    def search(self, variant: Variant, seconds: float) -> Outcome:
        return self.searcher.search(self.modules[variant.name], variant.name, seconds)

    def compile_first(self, mutants: list[Mutant]) -> list[Mutant]:
        """Compiles each mutant for its first target, and returns those that compile."""
        self.compile([self.variants(mutant)[0] for mutant in mutants])
        return self.without_broken(mutants, 1)

    def without_broken(self, mutants: list[Mutant], targets: int) -> list[Mutant]:
        compiled = []
        for mutant in mutants:
            if all(variant.name in self.modules for variant in self.variants(mutant)[:targets]):
                compiled.append(mutant)
            else:
                self.journal.record(mutant, NOT_COMPILED)
        return compiled

    def fill_quotas(self, drawn: dict[str, list[Mutant]], quotas: dict[str, int]) -> list[Mutant]:
        """Takes mutants from the front of each group until enough of them have compiled."""
        kept: list[Mutant] = []
        while True:
            taken = []
            for group, quota in quotas.items():
                lacking = quota - sum(mutant.group == group for mutant in kept)
                if lacking > len(drawn[group]):
                    sys.exit(f"there are too few sites for {quota} {group} mutants")
                taken += drawn[group][:lacking]
                del drawn[group][:lacking]
            if not taken:
                return kept
            kept += self.compile_first(taken)

    def require_unmutated_to_pass(self, mutants: list[Mutant]) -> None:
        def check(variant: Variant) -> None:
            outcome = self.search(variant, self.short_seconds)
            # A short search may end before it has evidence.
            if outcome.status == 2:
                outcome = self.search(variant, self.full_seconds)
            if outcome.status != 0:
                target = variant.target
                sys.exit(f"{target.name} of {target.file} does not pass: {outcome.detail}")

        targets = dict.fromkeys(each.target for mutant in mutants for each in self.variants(mutant))
        unmutated = [Variant(target, None) for target in targets]
        self.compile(unmutated)
        self.in_parallel(check, unmutated)
        print(f"{len(unmutated)} unmutated targets pass", flush=True)

    def is_caught(self, mutant: Mutant, variants: list[Variant]) -> bool:
        """Gives each of the variants a short search."""
        for variant in variants:
            outcome = self.search(variant, self.short_seconds)
            if outcome.status == 1:
                self.journal.record(mutant, CAUGHT, f"in a short search: {outcome.detail}")
                return True
        return False

    def is_settled_cheaply(self, mutant: Mutant) -> bool:
        if self.is_caught(mutant, self.variants(mutant)[:1]):
            return True
        if self.comparer.changes_nothing(mutant):
            self.journal.record(mutant, SAME_CODE)
            return True
        return False

    def settle(self, mutant: Mutant) -> None:
        variants = self.variants(mutant)
        if self.is_caught(mutant, variants[1:]):
            return
        reasons = []
        for variant in variants:
            outcome = self.search(variant, self.full_seconds / len(variants))
            if outcome.status == 1:
                self.journal.record(mutant, CAUGHT, f"in a full search: {outcome.detail}")
                return
            if outcome.status == 2:
                reasons.append(outcome.detail)
        if reasons:
            self.journal.record(mutant, EXIT_2, reasons[0])
        else:
            names = ", ".join(variant.target.name for variant in variants)
            self.journal.record(
                mutant, SURVIVED, f"{len(variants)} of {len(mutant.targets)} targets: {names}"
            )

    def run(self, mutants: list[Mutant]) -> None:
        """Takes mutants that have been compiled for their first target."""
        self.require_unmutated_to_pass(mutants)
        settled = self.in_parallel(self.is_settled_cheaply, mutants)
        left = [mutant for mutant, is_settled in zip(mutants, settled) if not is_settled]
        self.compile([variant for mutant in left for variant in self.variants(mutant)[1:]])
        self.in_parallel(self.settle, self.without_broken(left, self.most_targets))
