// A CUDA runtime with no GPU behind it, for testing the code that drives a real one.
//
// Device memory is the heap. It cannot run nvcc's code, so it takes every kernel for `copy_bytes`
// in kernels/for_the_mock.cu. As on a GPU, a fault shows later and then spoils every call.

#include <cuda_runtime_api.h>

#include <cstdlib>
#include <cstring>
#include <utility>

namespace {

cudaError_t device_fault = cudaSuccess;
cudaError_t last_error = cudaSuccess;
dim3 next_grid;
dim3 next_block;

}  // namespace

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  *value = attribute == cudaDevAttrComputeCapabilityMajor ? 8 : 0;
  return std::getenv("MOCK_HAS_NO_DEVICE") == nullptr ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  if (std::getenv("MOCK_HAS_NO_MEMORY") != nullptr) return cudaErrorMemoryAllocation;
  return posix_memalign(pointer, 256, bytes) == 0 ? device_fault : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void* pointer) {
  std::free(pointer);
  return device_fault;
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t count, cudaMemcpyKind /*kind*/) {
  if (device_fault == cudaSuccess) std::memmove(to, from, count);
  return device_fault;
}

cudaError_t cudaDeviceSynchronize() { return device_fault; }
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return device_fault; }
cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus* status) {
  *status = cudaStreamCaptureStatusNone;
  return cudaSuccess;
}
cudaError_t cudaGetLastError() { return std::exchange(last_error, device_fault); }
const char* cudaGetErrorName(cudaError_t /*error*/) { return "cudaErrorOfTheMock"; }

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaErrorNoDevice: return "no device";
    case cudaErrorMemoryAllocation: return "out of memory";
    case cudaErrorIllegalAddress: return "illegal address";
    default: return "invalid configuration";
  }
}

cudaError_t cudaLaunchKernel(const void* /*kernel*/, dim3 grid, dim3 /*block*/, void** arguments,
                             std::size_t /*shared_bytes*/, cudaStream_t /*stream*/) {
  if (grid.x == 0) return last_error = cudaErrorInvalidConfiguration;
  void* to = *static_cast<void**>(arguments[1]);
  if (to == nullptr) device_fault = cudaErrorIllegalAddress;
  cudaMemcpy(to, *static_cast<void**>(arguments[0]), *static_cast<int*>(arguments[2]),
             cudaMemcpyDefault);
  return cudaSuccess;
}

// What nvcc's own code calls.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block) {
  next_grid = grid;
  next_block = block;
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                       cudaStream_t* stream) {
  *shared_bytes = 0;
  *stream = nullptr;
  *grid = next_grid;
  *block = next_block;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments) {
  return cudaLaunchKernel(kernel, grid, block, arguments, 0, nullptr);
}

cudaError_t __cudaGetKernel() { return cudaSuccess; }
void* __cudaRegisterFatBinary() { return nullptr; }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterFunction() {}
void __cudaRegisterVar() {}
}
// NOLINTEND(bugprone-reserved-identifier)
