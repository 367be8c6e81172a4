"""Runs one tool on one kernel, and measures it by the CPU time of all its processes."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
RIGHT_KERNELS = [HERE / "targets.cpp", HERE / "kernels.cpp"]
PAIRS = [
    ROOT / f"bench/faults/cpu/{name}.cpp"
    for name in ("elementwise", "movement", "products", "softmax")
]
RIVALS = ["libFuzzer", "tuned libFuzzer", "RapidCheck", "Hypothesis"]


@dataclass
class Outcome:
    cpu_seconds: float
    cases: int = 0
    elements: int = 0
    # None if the tool raised no alarm.
    cpu_seconds_to_fail: float | None = None


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(build: Path, *arguments: str | Path, flags: tuple[str, ...] = ()) -> Outcome:
    """Totals over the targets. The files should be compiled already, or that is counted too."""
    with tempfile.TemporaryDirectory() as out:
        before = cpu_seconds_of_children()
        command = [build / "bin/shapefuzz", "fuzz", *arguments, "--no-standalone", "--out", out]
        if any(isinstance(argument, Path) for argument in arguments):
            command += ["--", f"-I{ROOT}", *flags]
        process = subprocess.run(command, capture_output=True, text=True, check=False)
        cpu_seconds = cpu_seconds_of_children() - before
        if process.returncode not in (0, 1):
            sys.exit(process.stderr)
        results = json.loads(Path(out, "findings.json").read_text(encoding="utf-8"))
    return Outcome(
        cpu_seconds,
        sum(target["cases"] for target in results["targets"]),
        sum(target["elements"] for target in results["targets"]),
        min((finding["cpu_seconds_to_find"] for finding in results["findings"]), default=None),
    )


def run_shapefuzz(build: Path, kernel: str, seconds: float, seed: int) -> Outcome:
    files = PAIRS if kernel.endswith(("_right", "_faulty")) else RIGHT_KERNELS
    options = ["--only", kernel, "--jobs", "1", "--seed", str(seed)]
    fuzz(build, *files, *options, "--cases", "1")
    return fuzz(build, *files, *options, "--time", str(seconds))


def run_rival(build: Path, rival: str, kernel: str, seconds: float, seed: int) -> Outcome:
    programs = build / "bench/speed"
    commands: dict[str, list[str | Path]] = {
        "libFuzzer": [programs / "with_libfuzzer", f"-seed={seed}"],
        "tuned libFuzzer": [programs / "with_tuned_libfuzzer", f"-seed={seed}"],
        "RapidCheck": [programs / "with_rapidcheck"],
        "Hypothesis": [
            sys.executable,
            HERE / "rivals/with_hypothesis.py",
            programs / "libfor_hypothesis.so",
            str(seed),
        ],
    }
    environment = os.environ | {
        "SUBJECT": kernel,
        "CPU_SECONDS": str(seconds),
        "RC_PARAMS": f"seed={seed} max_success=10000000",
        "ASAN_OPTIONS": "symbolize=0:abort_on_error=1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    with tempfile.TemporaryDirectory() as folder:
        before = cpu_seconds_of_children()
        process = subprocess.run(
            commands[rival],
            env=environment,
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
        )
        cpu_seconds = cpu_seconds_of_children() - before
    if process.returncode == 0:
        cases, elements = map(int, process.stdout.split())
        return Outcome(cpu_seconds, cases, elements)
    # libFuzzer turns a signal into 77.
    if process.returncode > 0 and process.returncode != 77:
        sys.exit(process.stderr)
    return Outcome(cpu_seconds, cpu_seconds_to_fail=cpu_seconds)


def run_tool(build: Path, tool: str, kernel: str, seconds: float, seed: int) -> Outcome:
    if tool == "shapefuzz":
        return run_shapefuzz(build, kernel, seconds, seed)
    return run_rival(build, tool, kernel, seconds, seed)
