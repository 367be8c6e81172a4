# shellcheck shell=bash
# ./dev's formatters and linters. Each is run in the checkout's root.

: "${root:?}" "${build:?}" "${deps:?}"
python_linters=$root/.deps/python-linters

# sources PATTERN...: the checkout's files, each ended by a zero byte. Stored reproducers are left as
# shapefuzz wrote them.
sources() {
  local file
  git ls-files -z --cached --others --exclude-standard -- "$@" | while IFS= read -r -d '' file; do
    [[ ! -f $file || $file == reports/found/*/findings/* ]] || printf '%s\0' "$file"
  done
}

clang_format() {
  install_packages clang-format-19 git
  sources '*.cpp' '*.hpp' '*.c' '*.h' '*.cu' '*.cuh' | xargs -0 clang-format-19 "$@"
}

# The tests have shapefuzz compile these, and clang-tidy borrows the flags of a similar file.
is_users_file() {
  [[ $1 != bench/speed/targets.cpp && $1 != examples/torch/*_test.cpp ]] || return 0
  [[ $1 != bench/current/* && $1 != bench/published/* && $1 != bench/pipelines/* && $1 != */searched/cute.cu ]] || return 1
  if [[ $1 == cudasim/torch/* || $1 == tests/python/kernels/extension/* ]]; then
    has_cuda
    return
  fi
  [[ $1 != tests/install/* && ($1 == *.cu || $1 == tests/cuda/kernels/*) ]] && has_cuda
}

clang_tidy() {
  # Unlike 19, clang-tidy 22 does not search the system's headers, and so takes a seventh of the time.
  install_packages clang-tidy-22 libclang-rt-22-dev jq
  # Kernels are compiled by shapefuzz-compile, which lists its commands apart from CMake's.
  mkdir -p "$build/lint"
  # Precompiled headers are the compiler's own, and are left out.
  jq --slurp 'add | unique_by(.file) |
    (.[].command | strings) |= gsub("-Xclang -include(-pch)? -Xclang (\"[^\"]*\"|[^ ]*)"; "")' \
    "$build/compile_commands.json" "$build"/modules/*.json >"$build/lint/compile_commands.json"
  local torch_flags=(-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE -DTORCH_EXTENSION_NAME=extension
    "-idirafter$deps/torch/include"{,/torch/csrc/api/include} "-idirafter$(echo "$deps"/torch/include/python3*)")
  # A file that is compiled in a batch is checked in that batch.
  local batches
  mapfile -t batches < <(jq -r '.[].file | select(contains("/Unity/"))' "$build/lint/compile_commands.json")
  cat "${batches[@]}" >"$build/lint/batched.txt"
  {
    printf '%s\0' "${batches[@]}"
    sources '*.cpp' '*.c' '*.cu' | while IFS= read -r -d '' file; do
      if [[ $file == */other_cpus/* || $file == */other_cpus.cpp ]] ||
        grep -qF "\"$root/$file\"" "$build/lint/batched.txt"; then
        continue
      elif [[ $file == */nvcc_only.cu ]]; then
        say "clang-tidy skips $file, which only nvcc accepts"
      elif grep -qF "\"$root/$file\"" "$build/lint/compile_commands.json" || is_users_file "$file"; then
        printf '%s\0' "$file"
      else
        say "clang-tidy skips $file, which is not built"
      fi
    done
  } | xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p "$build/lint" --config-file="$root/.clang-tidy" \
    --quiet --extra-arg=-fno-caret-diagnostics "--extra-arg=-I$root/include" "${torch_flags[@]/#/--extra-arg=}"
}

# tidy_for CPU MARCH FILE...: checks code that is compiled only under --target. Intrinsics and
# the compiler's hooks have reserved names.
tidy_for() {
  clang-tidy-22 --config-file="$root/.clang-tidy" --checks=-bugprone-reserved-identifier --quiet "${@:3}" -- \
    -x c++ -std=c++20 -I. -Iinclude "--target=$1-linux-gnu" "-march=$2"
}

clang_tidy_for_other_cpus() {
  install_cross_packages
  tidy_for aarch64 armv8.6-a+sve2+fp16 include/shapefuzz/guest_main.hpp bench/faults/other_cpus/{neon,sve}.cpp
  tidy_for riscv64 rv64gcv bench/faults/other_cpus/rvv.cpp tests/cli/kernels/other_cpus.cpp
}

install_python_linters() {
  [[ ! -x $python_linters/bin/mypy || ! -x $python_linters/bin/hypothesis ]] || return 0
  install_packages python3-venv
  python3 -m venv "$python_linters"
  # The last two are for their types.
  "$python_linters/bin/pip" install --quiet ruff mypy numpy hypothesis
}

check_python() {
  install_python_linters
  sources '*.py' | xargs -0 "$python_linters/bin/ruff" check --no-cache
  sources '*.py' | xargs -0 "$python_linters/bin/ruff" format --no-cache --check
  local mypy=("$python_linters/bin/mypy" --strict --cache-dir "$build/lint/mypy")
  # Kernels' tests need no annotations, wherever they are.
  sources '*.py' ':!tests' ':!python' ':!**/test_*.py' ':!bench/python/pairs' ':!bench/current' ':!bench/published' | xargs -0 "${mypy[@]}"
  # The package is checked against the types of the PyTorch that it runs with.
  install_runtime torch
  "${mypy[@]}" --python-executable "$deps/torch/bin/python" python/shapefuzz
}

check_shell() {
  install_packages shellcheck
  sources dev .ci/run ci/nightly ci/merge ci/slurm ci/oss-fuzz/build-fuzzers tests/docs/shapefuzz \
    '*.sh' '*.bash' | xargs -0 shellcheck -x
}

format_python() {
  install_python_linters
  sources '*.py' | xargs -0 "$python_linters/bin/ruff" format --no-cache --quiet
}
