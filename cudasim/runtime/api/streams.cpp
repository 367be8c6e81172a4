// Implements the CUDA runtime API's streams and events. All work has run by the time that the host
// asks, so a query always succeeds, and counts as a wait.

#include "cudasim/runtime/streams/streams.hpp"

#include <cuda_runtime_api.h>

#include "cudasim/host_access.hpp"
#include "cudasim/runtime/memory/global_memory.hpp"

using namespace shapefuzz::cudasim;

namespace {

// An event that has never been recorded holds no task.
[[clang::no_destroy]] Map<cudaEvent_t, StreamPoint> events;

StreamPoint& point_of(cudaEvent_t event) {
  const auto found = events.find(event);
  if (found != events.end()) return found->second;
  report(Kind::launch,
         Text("%s used an event that was destroyed, or never created", ApiCall::current().name));
}

}  // namespace

void cudasim_begin_task(void* stream, const char* name) {
  const ApiCall call(name);
  Stream& own = Stream::of(static_cast<cudaStream_t>(stream));
  if (own.is_captured()) report_missing("PyTorch's own operators in a captured graph");
  own.begin_task();
}

void cudasim_touch(const void* device, std::size_t bytes, bool is_write) {
  if (const Region* region = global_memory.holding(device, bytes))
    timeline.touch(*region, reinterpret_cast<std::uintptr_t>(device) - region->address, bytes,
                   is_write);
}

void cudasim_end_task(void* stream) { Stream::of(static_cast<cudaStream_t>(stream)).end_task(); }

cudaError_t cudaDeviceSynchronize() {
  const ApiCall call;
  synchronize_device();
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  *stream = Stream::create((flags & cudaStreamNonBlocking) != 0 ? Stream::Type::non_blocking
                                                                : Stream::Type::blocking);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  const ApiCall call;
  *flags = Stream::of(stream).type() == Stream::Type::non_blocking ? cudaStreamNonBlocking : 0;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const ApiCall call;
  Stream::destroy(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const ApiCall call;
  Stream::of(stream).synchronize();
  return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  const ApiCall call;
  return cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const ApiCall call;
  Stream::of(stream).wait_for(point_of(event));
  return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = 0;
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  const ApiCall call;
  Stream::of(stream).enqueue([=] { timeline.call_host(function, data); });
  return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  const ApiCall call;
  Stream::of(stream).enqueue([=] {
    auto bound = [=] { callback(stream, cudaSuccess, data); };
    timeline.call_host([](void* own) { (*static_cast<decltype(bound)*>(own))(); }, &bound);
  });
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  events[*event = new_handle<cudaEvent_t>()] = {};
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return cudaEventCreate(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  events.erase(event);
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const ApiCall call;
  point_of(event) = Stream::of(stream).end();
  return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  const ApiCall call;
  if (flags == cudaEventRecordExternal) report_missing("events that a graph records");
  return cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const ApiCall call;
  const StreamPoint& point = point_of(event);
  if (!point.capture.expired())
    report(Kind::launch,
           Text("%s waits for an event that is being captured", ApiCall::current().name));
  timeline.host_waits_for(point.tasks);
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const ApiCall call;
  return cudaEventSynchronize(event);
}

// The time is constant so that a replayed case behaves the same, and is not zero because callers
// divide by it.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t, cudaEvent_t) {
  *milliseconds = 1;
  return cudaSuccess;
}
