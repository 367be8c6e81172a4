// Intercepts kernel launches to check each one's error, whether or not the host code would. A
// module is linked with --wrap for each of these functions: see targets/gpu/gpu_steps.cpp.

#include <cuda_runtime_api.h>

#include <utility>

#include "targets/gpu/runtime/errors.hpp"

namespace {

// The code address of the <<<...>>> in progress. Reports use it because a stack trace would start
// in the kernel's host stub, whose line is the kernel's definition.
thread_local const void* launch_site = nullptr;

bool is_being_captured(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(stream, &status) != cudaSuccess ||
         status != cudaStreamCaptureStatusNone;
}

cudaError_t checked(cudaError_t error, cudaStream_t stream) {
  using shapefuzz::DeviceFault, shapefuzz::gpu::blame_kernel;
  blame_kernel(error, DeviceFault::Kind::launch, std::exchange(launch_site, nullptr));
  // The engine waits for the device only after a test in a .cu file.
  if (shapefuzz::gpu::monitor == nullptr && !is_being_captured(stream))
    blame_kernel(cudaStreamSynchronize(stream), DeviceFault::Kind::crash);
  return error;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream);

unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                            cudaStream_t stream) {
  launch_site = __builtin_return_address(0);
  return __cudaPushCallConfiguration(grid, block, shared_bytes, stream);
}

// The real functions are declared weak, since CUDA 12 lacks some of them.
#define SHAPEFUZZ_CHECKED_LAUNCH(name)                                                   \
  [[gnu::weak]] cudaError_t name(const void*, dim3, dim3, void**, size_t, cudaStream_t); \
  cudaError_t __wrap_##name(const void* kernel, dim3 grid, dim3 block, void** arguments, \
                            size_t shared_bytes, cudaStream_t stream) {                  \
    return checked(name(kernel, grid, block, arguments, shared_bytes, stream), stream);  \
  }
SHAPEFUZZ_CHECKED_LAUNCH(__cudaLaunchKernel)
SHAPEFUZZ_CHECKED_LAUNCH(__cudaLaunchKernel_ptsz)
SHAPEFUZZ_CHECKED_LAUNCH(cudaLaunchKernel)
SHAPEFUZZ_CHECKED_LAUNCH(cudaLaunchKernel_ptsz)
SHAPEFUZZ_CHECKED_LAUNCH(cudaLaunchCooperativeKernel)

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments) {
  return checked(cudaLaunchKernelExC(config, kernel, arguments), config->stream);
}
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
