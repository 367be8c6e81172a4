"""Measures shapefuzz's speed, and prints Markdown tables. docs/benchmarks.md has the method."""

import argparse
import math
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from tools import RIGHT_KERNELS, RIVALS, ROOT, Outcome, fuzz, run_tool

TOOLS = ["shapefuzz", *RIVALS]
KERNELS = ["add", "softmax", "matmul", "gather"]
# The dense f32 pairs of these kinds of operator whose faults show within the rivals' shapes.
SHARED_FAULTS = [
    "sigmoid_overflow",
    "softplus_low_threshold",
    "exp_range_reduction",
    "exp_top_binade",
    "round_just_below_half",
    "relu_vector_nan",
    "softmax_online_rescale",
    "softmax_maximum_from_zero",
    "log_softmax_of_quotient",
    "matmul_reduced_operands",
    "gather_narrow_rows",
]

Table = Iterator[list[str]]


@dataclass
class Settings:
    build: Path
    seconds: float
    seeds: range


def rates(outcomes: list[Outcome]) -> tuple[float, float]:
    """The median cases and elements for each CPU-second."""
    if any(outcome.cpu_seconds_to_fail is not None for outcome in outcomes):
        raise SystemExit("a tool failed a right kernel, so its speed means nothing")
    return (
        statistics.median(outcome.cases / outcome.cpu_seconds for outcome in outcomes),
        statistics.median(outcome.elements / outcome.cpu_seconds for outcome in outcomes),
    )


def throughput(s: Settings) -> Table:
    yield ["Kernel", "Tool", "Cases a CPU-second", "Million elements", "shapefuzz's over that"]
    for kernel in KERNELS:
        # The tools take turns, so that a slow spell of the machine falls on them all.
        rounds = [
            {tool: run_tool(s.build, tool, kernel, s.seconds, seed) for tool in TOOLS}
            for seed in s.seeds
        ]
        measured = {tool: rates([outcomes[tool] for outcomes in rounds]) for tool in TOOLS}
        for tool, (cases, elements) in measured.items():
            ratio = measured["shapefuzz"][1] / elements
            yield [kernel, tool, f"{cases:,.0f}", f"{elements / 1e6:.3g}", f"{ratio:,.1f}"]


def time_to_fault(s: Settings, tool: str, fault: str) -> str:
    if run_tool(s.build, tool, f"{fault}_right", s.seconds, 1).cpu_seconds_to_fail is not None:
        return "false alarm"
    outcomes = [run_tool(s.build, tool, f"{fault}_faulty", s.seconds, seed) for seed in s.seeds]
    median = statistics.median(outcome.cpu_seconds_to_fail or math.inf for outcome in outcomes)
    return "missed" if median == math.inf else f"{median:.2f}"


def faults(s: Settings) -> Table:
    yield ["CPU-seconds to find", *TOOLS]
    for fault in SHARED_FAULTS:
        yield [fault, *(time_to_fault(s, tool, fault) for tool in TOOLS)]


def workers(s: Settings) -> Table:
    yield ["Kernel", "Elements in the same wall time, two workers over one"]
    fuzz(s.build, *RIGHT_KERNELS, "--cases", "1")
    for kernel in KERNELS:
        options = ["--only", kernel, "--time", str(s.seconds)]
        ratios = [
            fuzz(s.build, *RIGHT_KERNELS, *options, "--seed", str(seed), "--jobs", "2").elements
            / fuzz(s.build, *RIGHT_KERNELS, *options, "--seed", str(seed), "--jobs", "1").elements
            for seed in s.seeds
        ]
        yield [kernel, f"{statistics.median(ratios):.2f}"]


def sizes(s: Settings) -> Table:
    scales = [1, 10, 100, 1000]
    yield ["Nanoseconds an element", *(f"{1024 * scale:,} elements" for scale in scales)]
    for kernel in KERNELS:
        row = [kernel]
        for scale in scales:
            flags = (f'-DSCALE="{scale}"',)
            fuzz(s.build, *RIGHT_KERNELS, "--only", kernel, "--cases", "1", flags=flags)
            options = ["--only", kernel, "--jobs", "1", "--time", str(s.seconds), "--seed", "1"]
            _, elements = rates([fuzz(s.build, *RIGHT_KERNELS, *options, flags=flags)])
            row.append(f"{1e9 / elements:.1f}")
        yield row


def start(s: Settings) -> Table:
    yield ["A whole run of one case", "Wall seconds, compiling", "With nothing changed"]
    for example in ("softmax.cpp", "row_sums.cu"):
        seconds: list[list[float]] = [[], []]
        for _ in s.seeds:
            with (
                tempfile.TemporaryDirectory() as cache,
                mock.patch.dict(os.environ, XDG_CACHE_HOME=cache),
            ):
                for times in seconds:
                    began = time.monotonic()
                    fuzz(s.build, ROOT / "examples" / example, "--cases", "1")
                    times.append(time.monotonic() - began)
        yield [f"examples/{example}", *(f"{statistics.median(times):.2f}" for times in seconds)]


def libraries(s: Settings) -> Table:
    operators = ["Add", "Neg", "Relu"]
    yield ["Cases a CPU-second", *operators]
    for library in ("onnxruntime", "torch"):
        if not (s.build / f"lib/shapefuzz/backends/{library}.so").exists():
            yield [library, *("not built" for _ in operators)]
            continue
        # A library takes up to a second to load, and a new finding several to shrink.
        options = ["--jobs", "1", "--time", str(6 * s.seconds), "--seed", "1"]
        options += ["--known", f"{ROOT}/reports/found/{library}/findings.json"]
        outcomes = [fuzz(s.build, f"{library}.{op}", *options) for op in operators]
        yield [library, *(f"{outcome.cases / outcome.cpu_seconds:,.0f}" for outcome in outcomes)]


def memory(s: Settings) -> Table:
    yield ["Minutes", "Worker's process", "Resident MB", "Its peak"]
    with tempfile.TemporaryDirectory() as out:
        command = ["fuzz", "cpu.Softmax", "--jobs", "1", "--time", "1810", "--out", out]
        with subprocess.Popen(
            [s.build / "bin/shapefuzz", *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as run:
            for minutes in range(5, 31, 5):
                time.sleep(5 * 60)
                worker = subprocess.check_output(["pgrep", "-nP", str(run.pid)], text=True).strip()
                status = dict(
                    re.findall(r"(\w+):\s+(\d+)", Path(f"/proc/{worker}/status").read_text())
                )
                yield [
                    str(minutes),
                    worker,
                    *(str(int(status[key]) >> 10) for key in ("VmRSS", "VmHWM")),
                ]


PARTS: dict[str, Callable[[Settings], Table]] = {
    part.__name__: part for part in (throughput, faults, workers, sizes, start, libraries, memory)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument(
        "--parts",
        nargs="+",
        choices=PARTS,
        default=list(PARTS)[:-1],
        help="by default all but memory, which takes 30 minutes",
    )
    parser.add_argument("--seconds", type=float, default=5, help="for each run")
    parser.add_argument("--seeds", type=int, default=3, help="runs of which the median is given")
    arguments = parser.parse_args()
    settings = Settings(arguments.build.resolve(), arguments.seconds, range(1, arguments.seeds + 1))
    for name in arguments.parts:
        for number, row in enumerate(PARTS[name](settings)):
            print("|", " | ".join(row), "|", flush=True)
            if number == 0:
                print("|" + "---|" * len(row))
        print()


if __name__ == "__main__":
    main()
