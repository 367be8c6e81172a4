# shellcheck shell=bash
# How ./dev runs CMake.

build=${root:?}/build

configure() {
  mkdir -p "$build"
  quietly flock "$build/.lock" cmake -S "$root" -B "$build" -G Ninja "$@" ||
    die "could not configure the build"
}

# The lock is there because two ./dev commands may run at once, and two Ninjas may not.
compile() {
  flock --close "$build/.lock" cmake --build "$build" \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@" >&2 || die "the build failed"
}

# The tests, and their packages, are left out until they are asked for.
configure_once() {
  install_build_packages
  [[ -f $build/build.ninja ]] || configure -DSHAPEFUZZ_BUILD_TESTS=OFF
}

compile_program() { compile shapefuzz_installed; }

build_everything() {
  install_build_packages
  install_test_packages
  configure -DSHAPEFUZZ_BUILD_TESTS=ON
  compile all
}

cuda_toolkit() { sed -n 's/^SHAPEFUZZ_CUDA_TOOLKIT:[A-Z]*=//p' "$build/CMakeCache.txt"; }

has_cuda() { grep -qF '"unavailable": []' "$build/lib/shapefuzz/backends/cuda.json"; }

# The machine's own toolkit comes first, since it has nvcc and the libraries too.
require_cuda() {
  has_cuda || configure
  ! has_cuda || return 0
  fetch_cuda
  configure
}
