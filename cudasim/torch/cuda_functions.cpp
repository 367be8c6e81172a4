// Defines the functions that launchers call in libc10_cuda and libtorch_cuda, on top of the
// simulator's runtime API.

#include <c10/cuda/CUDAStream.h>

#include "cudasim/host_access.hpp"
#include "cudasim/torch/current_stream.hpp"
#include "cudasim/torch/storage.hpp"

namespace c10::cuda {
namespace {

// A stream's id is its handle. The first is the default stream.
StreamId current_stream = 0;

CUDAStream stream_with(StreamId id) {
  return CUDAStream(CUDAStream::UNCHECKED,
                    Stream(Stream::UNSAFE, shapefuzz::torch_device::the_gpu, id));
}

}  // namespace

DeviceIndex device_count() noexcept { return 1; }
DeviceIndex device_count_ensure_non_zero() { return 1; }
DeviceIndex current_device() { return 0; }
void set_device(DeviceIndex device, bool force) { C10_CUDA_CHECK(SetDevice(device, force)); }
void device_synchronize() { C10_CUDA_CHECK(cudaDeviceSynchronize()); }
void warn_or_error_on_sync() {}
bool hasPrimaryContext(DeviceIndex) { return true; }

cudaError_t GetDeviceCount(int* count) { return cudaGetDeviceCount(count); }
cudaError_t GetDevice(DeviceIndex* device) {
  *device = 0;
  return cudaSuccess;
}
cudaError_t SetDevice(DeviceIndex device, bool /*force*/) { return cudaSetDevice(device); }
cudaError_t MaybeSetDevice(DeviceIndex device) { return cudaSetDevice(device); }
DeviceIndex ExchangeDevice(DeviceIndex device) {
  set_device(device);
  return 0;
}
DeviceIndex MaybeExchangeDevice(DeviceIndex device) { return ExchangeDevice(device); }

cudaStream_t CUDAStream::stream() const { return reinterpret_cast<cudaStream_t>(id()); }
bool CUDAStream::query() const { return cudaStreamQuery(stream()) == cudaSuccess; }
void CUDAStream::synchronize() const { C10_CUDA_CHECK(cudaStreamSynchronize(stream())); }
CUDAStream getDefaultCUDAStream(DeviceIndex) { return stream_with(0); }
CUDAStream getCurrentCUDAStream(DeviceIndex) { return stream_with(current_stream); }
void setCurrentCUDAStream(CUDAStream stream) { current_stream = stream.id(); }

CUDAStream getStreamFromExternal(cudaStream_t stream, DeviceIndex) {
  return stream_with(reinterpret_cast<StreamId>(stream));
}

// PyTorch hands out this many streams in turn, and never destroys them.
CUDAStream getStreamFromPool(int /*priority*/, DeviceIndex device) {
  static std::array<cudaStream_t, 32> pool;
  static std::size_t taken = 0;
  cudaStream_t& stream = pool[taken++ % pool.size()];
  if (stream == nullptr) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return getStreamFromExternal(stream, device);
}
CUDAStream getStreamFromPool(bool /*is_high_priority*/, DeviceIndex device) {
  return getStreamFromPool(0, device);
}

void c10_cuda_check_implementation(int32_t error, const char*, const char*, uint32_t, bool) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  TORCH_CHECK(false, "CUDA error: ", cudaGetErrorString(static_cast<cudaError_t>(error)));
}

// Newer versions of PyTorch collect the driver's log around each call. Older ones lack the class,
// so its constructor is defined by its symbol's name.
class CUDAErrorLogCapture;
void start_log_capture() __asm__("_ZN3c104cuda19CUDAErrorLogCaptureC1Ev");
void start_log_capture() {}

void c10_cuda_check_implementation(int32_t error, const char* file, const char* function,
                                   uint32_t line, bool has_assertions, CUDAErrorLogCapture*) {
  void (*check)(int32_t, const char*, const char*, uint32_t, bool) = c10_cuda_check_implementation;
  check(error, file, function, line, has_assertions);
}

}  // namespace c10::cuda

extern "C" int cublasCreate_v2(void** handle);
extern "C" int cublasSetStream_v2(void* handle, cudaStream_t stream);

void* shapefuzz::torch_device::current_blas_handle() {
  static void* handle = nullptr;
  if (handle == nullptr) cublasCreate_v2(&handle);
  cublasSetStream_v2(handle, c10::cuda::getCurrentCUDAStream());
  return handle;
}

// <ATen/cuda/CUDAContext.h> declares these. It is not included, since it needs the headers of
// cuBLAS, cuSPARSE and cuSOLVER.
namespace at::cuda {

cudaDeviceProp* getDeviceProperties(c10::DeviceIndex) {
  static cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  return &properties;
}
cudaDeviceProp* getCurrentDeviceProperties() { return getDeviceProperties(0); }
int warp_size() { return getCurrentDeviceProperties()->warpSize; }
c10::Allocator* getCUDADeviceAllocator() { return shapefuzz::torch_device::device_allocator(); }

void* getCurrentCUDABlasHandle() { return shapefuzz::torch_device::current_blas_handle(); }
void* getCurrentCUDABlasHandle(bool /*setup*/) { return getCurrentCUDABlasHandle(); }
void* getCurrentCUDABlasLtHandle() { cudasim_report_missing("cuBLASLt"); }

}  // namespace at::cuda
