#!/usr/bin/env bash
# Fuzzes launchers of vLLM and FlashInfer, unmodified. ./dev bench launchers runs this:
#
#   run.sh PROGRAM SOURCES_FOLDER OUT_FOLDER [TEST_FILE...]
set -euo pipefail

program=$1 sources=$2 out=$3
shift 3
(($# > 0)) || set -- "$(dirname "$0")"/*/*.cu
data=$sources/flashinfer/data
TIMEFORMAT='%R s, of which the CPU had %U + %S'

for test in "$@"; do
  project=$(basename "$(dirname "$test")")
  # These are the flags of each project's own build.
  case $project in
    vllm) flags=("-I$sources/vllm-0.36.0/csrc" -DUSE_CUDA -DENABLE_FP8) ;;
    vllm_0_20) flags=("-I$sources/vllm-0.20.0/csrc" -DENABLE_FP8) ;;
    flashinfer)
      flags=("-I$data"{/cccl/{cub,libcudacxx/include,thrust},,/include,/csrc,/cutlass/include}
        "-I$sources/tvm_ffi/include" "-L$sources/tvm_ffi/lib" -ltvm_ffi
        -DFLASHINFER_ENABLE_{F16,BF16,FP8_E4M3,FP8_E5M2} -DENABLE_{BF16,FP8})
      ;;
  esac
  name=$project/$(basename "$test" .cu)
  echo "== $name"
  rm -rf "${out:?}/$name"
  time "$program" fuzz "$test" --time 3 --seed 1 --out "$out/$name" -- "${flags[@]}" || true
done
