// Included before every .cu file that is compiled for the simulator.
#pragma once
#pragma clang system_header

// Clang's static initializer registers the file's kernels under the handle that this returns. The
// definition here takes the place of libcudart's, and ties the file to its own device code.
#ifndef __CUDA_ARCH__
extern "C" __attribute__((visibility("hidden"))) const char SHAPEFUZZ_CUDA_UNIT[];
extern "C" void** cudasim_register_unit(const void* unit);

static void** shapefuzz_register_this_file(void*) __asm__("__cudaRegisterFatBinary");
__attribute__((used)) static void** shapefuzz_register_this_file(void*) {
  return cudasim_register_unit(SHAPEFUZZ_CUDA_UNIT);
}
#endif

#include "shapefuzz_nvcc_extras.h"
