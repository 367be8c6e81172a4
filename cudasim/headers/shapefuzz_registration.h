// Ties a .cu file's host code to its own device code. The compiler's static initializer registers
// the file's kernels under the handle that this function returns, and the definition here takes the
// place of libcudart's.
#pragma once
#pragma clang system_header

extern "C" __attribute__((visibility("hidden"))) const char SHAPEFUZZ_CUDA_UNIT[];
extern "C" void** cudasim_register_unit(const void* unit);

static void** shapefuzz_register_this_file(void*) __asm__("__cudaRegisterFatBinary");
__attribute__((used)) static void** shapefuzz_register_this_file(void*) {
  return cudasim_register_unit(SHAPEFUZZ_CUDA_UNIT);
}
