#!/usr/bin/env bash
# Leaves in FOLDER what the simulator gives, for compare.sh: prepare.sh PROGRAM FOLDER
set -euo pipefail

program=$1 folder=$2
cd "$(dirname "$0")/../.."
rm -rf "$folder"
mkdir -p "$folder"
TABLE=$folder/instructions.tsv "$program" fuzz bench/gpu/instructions.cu --cases 1 --jobs 1 --out "$folder/table"
"$program" fuzz bench/faults/cuda/*.cu --only '*_faulty' --cases 5000 --seed 1 --out "$folder/faults" -- -I. ||
  (($? == 1))
