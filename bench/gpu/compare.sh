#!/bin/sh
# Compares the simulator with this machine's GPU. It needs only nvcc, and the folder that
# `./dev bench gpu` has prepared: compare.sh [FOLDER]
# It writes the GPU's answers to bench/gpu/recorded, and exits with 1 if an instruction differs.
set -eu
cd "$(dirname "$0")/../.."
prepared=${1:-build/bench/gpu}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
build() { nvcc -arch=native -std=c++20 -w -lineinfo --extended-lambda --expt-relaxed-constexpr "$@"; }

build bench/gpu/instructions.cu -o "$work/instructions"
"$work/instructions" >"$work/instructions.tsv"
recorded=bench/gpu/recorded/$(nvidia-smi --query-gpu=name --format=csv,noheader | head -n 1 | tr -c 'A-Za-z0-9\n' _)
mkdir -p "$recorded"
cp "$work/instructions.tsv" "$recorded"

# Each finding's reproducer is run on the faulty kernel and on its right twin.
set -- "$prepared"/faults/findings/*/repro.cu
for source in bench/faults/cuda/*.cu; do
  build -DSHAPEFUZZ_STANDALONE -I. -Iinclude -c "$source" -o "$work/$(basename "$source").o"
done
verdicts() {
  build -DSHAPEFUZZ_STANDALONE -Iinclude "$work/repro.cu" "$work"/*.cu.o -o "$work/repro"
  for tool in none memcheck initcheck synccheck racecheck; do
    case $tool in
      none) checker= ;;
      *) checker="compute-sanitizer --tool $tool --error-exitcode 1" ;;
    esac
    status=0
    # shellcheck disable=SC2086  # It is several words, or none.
    timeout 120 $checker "$work/repro" >/dev/null 2>&1 || status=$?
    case $status in 0) printf '\tpasses' ;; 2 | 127) printf '\tnot run' ;; *) printf '\tfails' ;; esac
  done
}
{
  printf 'finding\tform\tplain\tmemcheck\tinitcheck\tsynccheck\tracecheck\n'
  for reproducer; do
    for form in faulty right; do
      sed "s/_faulty\"/_$form\"/" "$reproducer" >"$work/repro.cu"
      printf '%s\t%s' "$(basename "$(dirname "$reproducer")")" "$form"
      verdicts
      echo
    done
  done
} | tee "$recorded/verdicts.tsv"

awk -f bench/gpu/differences.awk "$prepared/instructions.tsv" "$recorded/instructions.tsv"
