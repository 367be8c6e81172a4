"""Measures the catch rate on machine-made faults. docs/benchmarks.md has the method."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from .draw import Mutant, all_sites, draw, quotas
from .experiment import Experiment
from .kernels import ROOT
from .results import Journal, read_results
from .same_code import Comparer
from .search import Searcher
from .table import print_table


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench mutants", description=__doc__)
    add = parser.add_argument
    add("ids", nargs="*", metavar="ID", help="run these mutants, and draw none")
    add("--program", type=Path, required=True, help="the shapefuzz to measure")
    add("--cuda", type=Path, default="/usr/local/cuda", metavar="DIR", help="the CUDA toolkit")
    add("--seed", type=int, default=1, help="of the draw, and of each search")
    add("--count", type=int, default=500, help="mutants that compile")
    add("--time", type=float, default=10, metavar="SECONDS", help="for a mutant's full search")
    add("--short", type=float, default=0.5, metavar="SECONDS", help="for the search before that")
    add("--timeout", type=float, default=2, metavar="SECONDS", help="for one call of a kernel")
    add("--targets", type=int, default=4, metavar="N", help="the most that search one mutant")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="searches at once")
    add("--results", type=Path, metavar="FILE", help="by default, in build/bench/mutants")
    add("--table", action="store_true", help="print the saved results, and run nothing")
    add("--keep", type=Path, metavar="DIR", help="keep the mutants' sources here")
    return parser.parse_args()


def mutants_by_id(ids: list[str]) -> list[Mutant]:
    mutants = {mutant.id: mutant for site in all_sites() for mutant in site}
    if unknown := [each for each in ids if each not in mutants]:
        sys.exit(f"there is no mutant {unknown[0]}")
    return [mutants[each] for each in dict.fromkeys(ids)]


def measure(arguments: argparse.Namespace, results: Path, temporary: Path) -> None:
    chosen = mutants_by_id(arguments.ids)
    # The modules are of no use later, and would crowd the user's own out of the cache.
    os.environ["XDG_CACHE_HOME"] = str(temporary)
    work = arguments.keep.absolute() if arguments.keep else temporary
    work.mkdir(parents=True, exist_ok=True)
    experiment = Experiment(
        searcher=Searcher(arguments.program.absolute(), arguments.seed, arguments.timeout),
        comparer=Comparer(arguments.cuda),
        journal=Journal(results),
        work=work,
        jobs=arguments.jobs,
        short_seconds=arguments.short,
        full_seconds=arguments.time,
        most_targets=arguments.targets,
    )
    print(f"Compiling the mutants. Results go to {results}", flush=True)
    if chosen:
        experiment.run(experiment.compile_first(chosen))
    else:
        experiment.run(experiment.fill_quotas(draw(arguments.seed), quotas(arguments.count)))


def main() -> None:
    arguments = parse_arguments()
    name = "chosen" if arguments.ids else f"seed-{arguments.seed}"
    results = arguments.results or ROOT / f"build/bench/mutants/{name}.jsonl"
    if not arguments.table:
        with tempfile.TemporaryDirectory() as temporary:
            measure(arguments, results, Path(temporary))
    print_table(read_results(results))


if __name__ == "__main__":
    main()
