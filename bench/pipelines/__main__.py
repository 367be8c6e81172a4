"""Fuzzes each kernel as it is, and then each of its mutants. docs/asynchrony.md has the method."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass
class Bench:
    program: Path
    sources: Path
    cuda: Path
    out: Path
    seconds: float
    seed: int

    def flags(self, kernel: str) -> list[str]:
        cutlass = self.sources / "cutlass_library/source"
        folders = [cutlass, cutlass / "include", cutlass / "tools/util/include"]
        if kernel.startswith("flashinfer"):
            parts = ["cccl/cub", "cccl/libcudacxx/include", "cccl/thrust", "include"]
            parts += ["cutlass/include", "cutlass/tools/util/include"]
            folders = [self.sources / "flashinfer/data" / part for part in parts]
        architecture = "sm_80" if kernel.endswith("sm80") else "sm_90a"
        return [f"-arch={architecture}", "-std=c++17", "-DNDEBUG", *(f"-I{one}" for one in folders)]

    def fuzz(self, kernel: str, mutant: int | None) -> tuple[int, str]:
        """Returns the number of cases, and the first finding if there is one."""
        command: list[str | Path] = [self.program, "fuzz", HERE / f"kernels/{kernel}.cu"]
        flags = self.flags(kernel)
        environment = dict(os.environ)
        if mutant is not None:
            command.append(HERE / "choose_mutant.cpp")
            flags += ["-include", str(HERE / "mutant.cuh")]
            environment |= {"MUTANT": str(mutant), "CUDAToolkit_ROOT": str(self.out / "toolkit")}
        options = (
            f"--compiler nvcc --jobs 1 --no-standalone --time {self.seconds} --seed {self.seed}"
        )
        with tempfile.TemporaryDirectory() as out:
            arguments = [*command, *options.split(), "--out", out, "--", *flags]
            with subprocess.Popen(
                arguments,
                env=environment,
                text=True,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            ) as process:
                printed = ""
                for line in process.stdout or []:
                    # Shrinking the finding would take far longer than finding it.
                    if line.startswith("FOUND"):
                        process.kill()
                        return 0, line.split(maxsplit=2)[2].strip()
                    printed += line
            if process.returncode != 0:
                sys.exit(printed)
            results = json.loads(Path(out, "findings.json").read_text(encoding="utf-8"))
        return results["targets"][0]["cases"], ""

    def make_toolkit(self) -> None:
        """Makes a toolkit whose nvcc puts the mutants in."""
        toolkit = self.out / "toolkit"
        if toolkit.exists():
            return
        (toolkit / "bin").mkdir(parents=True)
        for name in ("include", "nvvm"):
            (toolkit / name).symlink_to(self.cuda / name)
        words = [sys.executable, "-B", "-m", "pipelines.nvcc", self.cuda / "bin/nvcc", self.out]
        script = toolkit / "bin/nvcc"
        script.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n', encoding="utf-8")
        script.chmod(0o755)


def measure_right(bench: Bench, kernels: list[str], pool: ThreadPoolExecutor) -> None:
    print("| Kernel | Cases | Finding |\n|---|---|---|")
    outcomes = pool.map(lambda kernel: bench.fuzz(kernel, None), kernels)
    for kernel, (cases, finding) in zip(kernels, outcomes, strict=True):
        print(f"| {kernel} | {cases:,} | {finding or 'none'} |", flush=True)


def measure_mutants(bench: Bench, kernels: list[str], pool: ThreadPoolExecutor) -> None:
    rows = (HERE / "labels.tsv").read_text(encoding="utf-8").splitlines()[1:]
    labels = {tuple(row.split("\t")[:4]): row.split("\t")[4] for row in rows}
    bench.make_toolkit()
    for kernel, (_, finding) in zip(
        kernels, pool.map(bench.fuzz, kernels, [0] * len(kernels)), strict=True
    ):
        if finding:
            sys.exit(f"{kernel} fails with no mutant chosen: {finding}")
    total: Counter[str] = Counter()
    for kernel in kernels:
        mutants = (bench.out / kernel).read_text(encoding="utf-8").splitlines()
        outcomes = pool.map(bench.fuzz, [kernel] * len(mutants), range(1, len(mutants) + 1))
        counts: Counter[str] = Counter()
        for mutant, (_, finding) in zip(mutants, outcomes, strict=True):
            label = labels.get((kernel, *mutant.split("\t")), "unlabelled")
            counts["caught" if finding else label] += 1
            print(f"{kernel}\t{mutant}\t{finding or label}", file=sys.stderr, flush=True)
        print(kernel, dict(counts), flush=True)
        total += counts
    wrong = total["caught"] + total["missed"] + total["unlabelled"]
    print(f"{total['caught']} of {wrong} wrong mutants caught; all outcomes: {dict(total)}")


def main() -> None:
    parts = {"right": measure_right, "mutants": measure_mutants}
    known = sorted(file.stem for file in HERE.glob("kernels/*.cu"))
    parser = argparse.ArgumentParser(prog="./dev bench pipelines", description=__doc__)
    for name in ("program", "sources", "cuda", "out"):
        parser.add_argument(f"--{name}", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--kernels", nargs="+", choices=known, default=known)
    parser.add_argument("--time", type=float, default=5, help="seconds for each kernel or mutant")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    bench = Bench(given.program, given.sources, given.cuda, given.out, given.time, given.seed)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for part in given.parts:
            parts[part](bench, given.kernels, pool)


if __name__ == "__main__":
    main()
