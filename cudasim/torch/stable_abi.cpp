// Defines the CUDA functions of PyTorch's stable ABI. Each returns 0 for success.

#include <c10/cuda/CUDAGuard.h>

#include <cstring>

#include "cudasim/host_access.hpp"
#include "cudasim/torch/current_stream.hpp"
#include "cudasim/torch/storage.hpp"

extern "C" {

int32_t aoti_torch_get_current_cuda_stream(int32_t device, void** stream) {
  *stream = c10::cuda::getCurrentCUDAStream(device).stream();
  return 0;
}

int32_t torch_set_current_cuda_stream(cudaStream_t stream, int32_t device) {
  c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromExternal(stream, device));
  return 0;
}

int32_t torch_get_cuda_stream_from_pool(bool is_high_priority, int32_t device, void** stream) {
  *stream = c10::cuda::getStreamFromPool(is_high_priority, device).stream();
  return 0;
}

int32_t torch_cuda_stream_synchronize(cudaStream_t stream, int32_t /*device*/) {
  return cudaStreamSynchronize(stream);
}

// There is one device, so its guard has nothing to remember.
int32_t aoti_torch_cuda_guard_set_index(void* /*guard*/, int32_t device) {
  return cudaSetDevice(device);
}
int32_t aoti_torch_create_cuda_guard(int32_t device, void** guard) {
  *guard = nullptr;
  return cudaSetDevice(device);
}
int32_t aoti_torch_delete_cuda_guard(void* /*guard*/) { return 0; }

int32_t aoti_torch_create_cuda_stream_guard(cudaStream_t stream, int32_t device,
                                            c10::cuda::CUDAStreamGuard** guard) {
  *guard = new c10::cuda::CUDAStreamGuard(c10::cuda::getStreamFromExternal(stream, device));
  return 0;
}
int32_t aoti_torch_delete_cuda_stream_guard(c10::cuda::CUDAStreamGuard* guard) {
  delete guard;
  return 0;
}

int32_t aoti_torch_cuda_caching_allocator_raw_alloc(uint64_t bytes, void** block) {
  *block = shapefuzz::torch_device::device_allocator()->raw_allocate(bytes);
  return 0;
}
int32_t aoti_torch_cuda_caching_allocator_raw_delete(void* block) {
  cudasim_deallocate(block);
  return 0;
}

int32_t torch_c10_cuda_check_msg(int32_t error, const char* /*file*/, const char* /*function*/,
                                 uint32_t /*line*/, bool /*has_assertions*/, char** message) {
  *message = nullptr;
  if (error == cudaSuccess) return 0;
  cudaGetLastError();
  *message = strdup(cudaGetErrorString(static_cast<cudaError_t>(error)));
  return 0;
}
void torch_c10_cuda_free_error_msg(char* message) { std::free(message); }

int32_t torch_get_current_cuda_blas_handle(void** handle) {
  *handle = shapefuzz::torch_device::current_blas_handle();
  return 0;
}
}
