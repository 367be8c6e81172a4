// Declares the launch function that nvcc's generated host code calls, which no header for host code
// declares.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block,
                                          void** arguments, std::size_t shared_bytes,
                                          cudaStream_t stream);
