// Implements CUDA's streams and events, which decide what each task comes after, and their capture
// into graphs.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>
#include <utility>

#include "cudasim/runtime/streams/api_call.hpp"
#include "cudasim/runtime/streams/graph.hpp"
#include "cudasim/runtime/streams/timeline.hpp"

namespace shapefuzz::cudasim {

// Returns a handle that no other of its type has had. Small values name the default streams.
template <class Handle>
Handle new_handle() {
  static std::uintptr_t next = 0x100;
  return reinterpret_cast<Handle>(next++);
}

struct Capture {
  Graph graph;
  cudaStream_t origin;
  cudaStreamCaptureMode mode;
  std::uint64_t id;
};

// A point in a stream. An event holds one.
struct StreamPoint {
  TaskSet tasks;
  // While the stream is being captured, these stand in for the tasks.
  std::weak_ptr<Capture> capture;
  Nodes nodes;
};

class Stream {
 public:
  enum class Type : std::uint8_t { legacy, per_thread, blocking, non_blocking };

  // Reports a fault if the stream has been destroyed.
  static Stream& of(cudaStream_t handle);
  static cudaStream_t create(Type type);
  static void destroy(cudaStream_t handle);

  explicit Stream(Type type) : type_(type) {}

  Type type() const { return type_; }
  std::shared_ptr<Capture> capture() const { return end_.capture.lock(); }
  bool is_captured() const { return !end_.capture.expired(); }

  // Runs `work` as the stream's next task, or if the stream is being captured, keeps it for later.
  template <class Function>
  void enqueue(Function work) {
    if (is_captured()) return add_node(ApiCall::current(), Work::of(std::move(work)));
    begin_task();
    work();
    end_task();
  }
  void begin_task();
  void end_task();
  void run(const Graph& graph);

  StreamPoint end();
  void wait_for(const StreamPoint& point);
  // Makes the host wait for the stream.
  void synchronize();

  void begin_capture(cudaStream_t handle, cudaStreamCaptureMode mode);
  Graph end_capture(cudaStream_t handle);

 private:
  bool blocks() const { return type_ == Type::per_thread || type_ == Type::blocking; }
  TaskSet tasks_so_far();
  void advance_to(const TaskSet& tasks);
  void add_node(const TaskLabel& label, Work work);

  Type type_;
  StreamPoint end_;
};

// Makes the host wait for the whole device. That is a fault during a capture.
void synchronize_device();
// Reports a fault if a capture forbids calls such as cudaMalloc, which a graph would not repeat.
void check_unsafe_call();
// Whether the host thread has asked to be let make such calls.
inline cudaStreamCaptureMode thread_capture_mode = cudaStreamCaptureModeGlobal;
void forget_captures();

}  // namespace shapefuzz::cudasim
