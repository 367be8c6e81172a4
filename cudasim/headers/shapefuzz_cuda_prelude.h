// Connects a .cu file's kernel registration and <<<...>>> launches to the simulator. It is included
// before every .cu file that clang compiles for the simulator.
#pragma once
#pragma clang system_header

#ifndef __CUDA_ARCH__
#include "shapefuzz_registration.h"

extern "C" void cudasim_configure(dim3 grid, dim3 block, size_t shared_bytes, void* stream,
                                  const void* site);

// Clang turns <<<...>>> into a call of this function. The runtime checks the launch limits, so the
// comparisons here decide nothing. They guide the fuzzer: it traces comparisons in this code and
// mutates inputs towards their constants, which are sizes just past the device's limits.
extern "C" inline __attribute__((noinline)) unsigned __cudaPushCallConfiguration(
    dim3 grid, dim3 block, size_t shared_bytes, void* stream) {
  volatile bool is_just_past = block.x * block.y * block.z == 1024 + 32;
  if (grid.y > 1) is_just_past = grid.y == 65536;
  if (grid.z > 1) is_just_past = grid.z == 65536;
  if (shared_bytes > 0) is_just_past = shared_bytes == 48 * 1024 + 32;
  cudasim_configure(grid, block, shared_bytes, stream, __builtin_return_address(0));
  return 0;
}
#endif

#include "shapefuzz_nvcc_extras.h"
