"""Measures searches of simulated kernels, beside the same work as sanitized CPU loops."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

KERNELS = Path(__file__).resolve().parent / "searched"
# Each simulated kernel's file and name, and the name of its twin in loops.cpp.
SIMULATED = [
    ("tiles.cu", "product", "product"),
    ("tiles.cu", "softmax_by_warp", "softmax"),
    ("tiles.cu", "softmax_by_tree", "softmax"),
    ("tiles.cu", "register_tiles", None),
    ("cute.cu", "cute_sgemm", None),
]


def cases_a_second(options: argparse.Namespace, program: Path, file: str, kernel: str) -> float:
    folders = [options.cutlass / name for name in (".", "include", "tools/util/include")]
    flags = ["-std=c++17", "-DNDEBUG", *(f"-I{folder}" for folder in folders)]
    with tempfile.TemporaryDirectory() as out:
        command: list[str | Path] = [program, "fuzz", KERNELS / file, "--only", kernel]
        command += ["--jobs", "1", "--seed", "1", "--time", str(options.seconds), "--out", out]
        subprocess.run([*command, "--", *flags], capture_output=True, check=True)
        target = json.loads(Path(out, "findings.json").read_text())["targets"][0]
    return float(target["cases"] / target["cpu_seconds"])


def row(options: argparse.Namespace, file: str, kernel: str, twin: str | None) -> list[str]:
    searches = [
        (options.program, file, kernel),
        twin and (options.program, "loops.cpp", twin),
        options.earlier and (options.earlier, file, kernel),
    ]
    # They take turns, so that a slow spell of the machine falls on them all.
    rounds = [
        [cases_a_second(options, *search) if search else 0 for search in searches]
        for _ in range(options.rounds)
    ]
    own, loops, earlier = map(statistics.median, zip(*rounds))
    return [
        kernel,
        f"{own:,.0f}",
        f"{loops / own:.1f}" if loops else "",
        f"{own / earlier:.1f}" if earlier else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench cudasim", description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help="the shapefuzz to measure")
    parser.add_argument("--cutlass", type=Path, required=True, help="the folder of its sources")
    parser.add_argument("--earlier", type=Path, help="another shapefuzz, to compare with")
    parser.add_argument("--seconds", type=float, default=3, help="for each search")
    parser.add_argument("--rounds", type=int, default=3, help="of which the median is given")
    options = parser.parse_args()
    print("\n| Kernel | Cases a CPU-second | CPU loops over that | That over the earlier |")
    print("|---|---|---|---|")
    for simulated in SIMULATED:
        print("|", " | ".join(row(options, *simulated)), "|", flush=True)


if __name__ == "__main__":
    main()
