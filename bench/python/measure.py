"""Measures shapefuzz on Python and Triton kernels. docs/benchmarks.md has the method."""

import argparse
import ast
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mutation import Mutant, draw_mutants
from searches import HERE, PAIR_FILES, first_failure, search


def expected_kinds() -> dict[str, list[str]]:
    trees = [ast.parse(file.read_text()) for file in PAIR_FILES]
    return {
        function.name: ast.literal_eval(call.args[0]).split()
        for function in itertools.chain.from_iterable(tree.body for tree in trees)
        if isinstance(function, ast.FunctionDef)
        for call in function.decorator_list
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "pair"
    }


def measure_faulty(options: argparse.Namespace) -> None:
    def kind_of(name: str) -> str:
        arguments: list[str | Path] = [
            *PAIR_FILES,
            f"--only={name}_faulty",
            f"--seed={options.seed}",
            f"--time={options.time}",
        ]
        return (first_failure(options.program, arguments) or "missed").split(":")[0]

    kinds = expected_kinds()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = dict(zip(kinds, pool.map(kind_of, kinds)))
    for name, kind in found.items():
        print(f"{name:28} {kind}{'' if kind in kinds[name] else ', and not ' + kinds[name][0]}")
    print(
        f"Found {sum(kind not in ('missed', 'error') for kind in found.values())} of {len(found)}"
    )


def measure_right(options: argparse.Namespace) -> None:
    arguments: list[str | Path] = [
        *PAIR_FILES,
        "--only=*_right",
        f"--seed={options.seed}",
        f"--cases={options.cases}",
    ]
    results = search(options.program, arguments)
    for finding in results["findings"]:
        print(f"FALSE ALARM on {finding['target']}: {finding['message']}")
    cases = sum(target["cases"] for target in results["targets"])
    print(f"False alarms: {len(results['findings'])} in {cases} cases")


def measure_mutants(options: argparse.Namespace) -> None:
    lines = (HERE / "labels.tsv").read_text().splitlines()
    labels = dict(line.split("\t")[:2] for line in lines if not line.startswith("#"))

    def outcome_of(mutant: Mutant) -> str:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(HERE / "pairs/pair.py", folder)
            file = Path(folder, "mutant.py")
            file.write_text(mutant.source)
            arguments: list[str | Path] = [
                file,
                "--only=*_right",
                f"--seed={options.seed}",
                f"--time={options.time}",
            ]
            failure = first_failure(options.program, arguments)
        if failure is not None and "CompilationError" in failure:
            return "does not compile"
        outcome = labels.get(mutant.id, "missed") if failure is None else "caught"
        outcome = "error" if failure == "error" else outcome
        if outcome != "caught":
            print(f"{outcome} {mutant.id}\n  - {mutant.before}\n  + {mutant.after}", flush=True)
        return outcome

    mutants = itertools.islice(draw_mutants(PAIR_FILES, options.seed), options.count)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(outcome_of, mutants))
    print(", ".join(f"{outcomes.count(one)} {one}" for one in sorted(set(outcomes))))
    print(
        f"Catch rate: {outcomes.count('caught') / (outcomes.count('caught') + outcomes.count('missed')):.1%}"
    )


def seconds_to_a_finding() -> float:
    with tempfile.TemporaryDirectory() as folder:
        example = (HERE.parents[1] / "examples/python/test_softmax.py").read_text()
        Path(folder, "test_softmax.py").write_text(example.replace('-float("inf")', "0.0"))
        command = [sys.executable, "-m", "pytest", "-p", "shapefuzz.pytest_plugin"]
        start = time.monotonic()
        # Triton's cache starts empty, as it does for a new user.
        variables = os.environ | {"TRITON_CACHE_DIR": f"{folder}/cache"}
        run = subprocess.run(
            command, cwd=folder, env=variables, capture_output=True, text=True, check=False
        )
        if "FAIL test_softmax" not in run.stdout:
            raise SystemExit(run.stdout + run.stderr)
        return time.monotonic() - start


def measure_speed(options: argparse.Namespace) -> None:
    print("| Kernel | shapefuzz | Hypothesis | Ratio |\n|---|---|---|---|")
    for name in ("add", "softmax", "matmul", "swiglu"):
        arguments: list[str | Path] = [
            HERE / "speed/test_kernels.py",
            f"--only={name}",
            f"--time={options.time}",
            "--jobs=1",
        ]
        (target,) = search(options.program, arguments)["targets"]
        ours = target["cases"] / target["cpu_seconds"]
        if name == "swiglu":
            print(f"| {name}, in PyTorch | {ours:,.0f} | | |")
            continue
        rival = [
            sys.executable,
            str(HERE / "speed/test_with_hypothesis.py"),
            name,
            str(options.time),
        ]
        theirs = float(subprocess.check_output(rival, text=True))
        print(f"| {name} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.0f} |")
    print(f"\nFrom pytest to a shrunk finding: {seconds_to_a_finding():.1f} s")


PARTS = {
    "faulty": measure_faulty,
    "right": measure_right,
    "mutants": measure_mutants,
    "speed": measure_speed,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench python", description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help="the shapefuzz to measure")
    parser.add_argument("--parts", default="faulty,speed", help=",".join(PARTS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--time", type=float, default=10, help="seconds for each search")
    parser.add_argument("--cases", type=int, default=33_000, help="for each right form")
    parser.add_argument("--count", type=int, default=150, help="mutants")
    options = parser.parse_args()
    for part in options.parts.split(","):
        if part not in PARTS:
            parser.error(f"there is no part '{part}'")
    for part in options.parts.split(","):
        PARTS[part](options)


if __name__ == "__main__":
    main()
