// Implements the CUDA runtime API's streams and events. Work runs as soon as it is queued, so there
// is never anything to wait for, and a handle only has to be unique.

#include <cuda_runtime_api.h>

#include <cstdint>

#include "cudasim/runtime/api/errors.hpp"
#include "cudasim/runtime/checks/report.hpp"
#include "cudasim/runtime/memory/uncounted.hpp"

using namespace shapefuzz::cudasim;

namespace {

// Smaller values name the default streams.
constexpr std::uintptr_t first_handle = 0x100;

[[clang::no_destroy]] Map<cudaStream_t, bool> live_streams;

template <class Handle>
cudaError_t create(Handle* handle) {
  static std::uintptr_t next = first_handle;
  *handle = reinterpret_cast<Handle>(next++);
  return cudaSuccess;
}

// Does what waiting for a stream, or queuing a wait in it, comes to.
cudaError_t use(cudaStream_t stream) {
  check_stream(stream);
  return cudaSuccess;
}

}  // namespace

void shapefuzz::cudasim::check_stream(cudaStream_t stream, const void* site) {
  if (reinterpret_cast<std::uintptr_t>(stream) < first_handle || live_streams.contains(stream))
    return;
  report(Kind::launch, Text("used a stream that was destroyed, or never created"), site);
}

cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  create(stream);
  live_streams[*stream] = true;
  return cudaSuccess;
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  return cudaStreamCreate(stream);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned, int) {
  return cudaStreamCreate(stream);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  check_stream(stream);
  live_streams.erase(stream);
  return cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return use(stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return use(stream); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t, unsigned) { return use(stream); }

cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
  *status = cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = 0;
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t function, void* data) {
  function(data);
  return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned) {
  callback(stream, cudaSuccess, data);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create(event); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) { return create(event); }
cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t stream) { return use(stream); }
cudaError_t cudaEventRecordWithFlags(cudaEvent_t, cudaStream_t stream, unsigned) {
  return use(stream);
}
cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventQuery(cudaEvent_t) { return cudaSuccess; }

// The time is constant so that a replayed case behaves the same, and is not zero because callers
// divide by it.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t, cudaEvent_t) {
  *milliseconds = 1;
  return cudaSuccess;
}
