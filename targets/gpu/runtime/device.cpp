// Implements the engine's Device interface on a real GPU. Unlike the simulator, it cannot control
// the order of threads, so it ignores the case's schedule.

#include <cstdlib>
#include <span>
#include <vector>

#include <shapefuzz/device.hpp>

#include "targets/gpu/runtime/errors.hpp"
#include "targets/gpu/runtime/guarded_buffer.hpp"

namespace shapefuzz {
namespace gpu {
namespace {

// Making the context takes about a second, which must not count towards a call's time. It also
// gives compute-sanitizer a CUDA call to see, without which that fails.
[[gnu::constructor]] void make_context() { cudaFree(nullptr); }

class Gpu final : public Device {
 public:
  void begin_call(const DeviceCall& call) override {
    monitor = call.monitor;
    buffers_used_ = 0;
    // Clear any recoverable error that the previous call left behind.
    cudaGetLastError();
  }

  void* upload(const DeviceBuffer& buffer) override {
    if (is_under_checker_) return upload_unguarded(buffer);
    if (buffers_used_ == buffers_.size()) buffers_.emplace_back();
    return buffers_[buffers_used_++].upload(buffer);
  }

  // Waits for the kernel, copies the tensors back and checks their guards. This happens inside the
  // call so that a damaged guard is attributed to the kernel.
  void end_call() override {
    blame_kernel(cudaDeviceSynchronize(), DeviceFault::Kind::crash);
    for (GuardedBuffer& buffer : used()) {
      if (const auto damage = buffer.download()) {
        monitor->fault({.kind = DeviceFault::Kind::memory, .message = damage->c_str()});
      }
    }
  }

  void describe_thread(char* text, std::size_t /*capacity*/) override { *text = '\0'; }

  const char* owner_of(const void* address) override {
    for (const GuardedBuffer& buffer : used()) {
      if (buffer.holds(address)) return buffer.name();
    }
    return nullptr;
  }

 private:
  std::span<GuardedBuffer> used() { return std::span(buffers_).first(buffers_used_); }

  // runner.cpp sets this variable when the kernel runs under compute-sanitizer.
  const bool is_under_checker_ = std::getenv("SHAPEFUZZ_UNDER_CHECKER") != nullptr;
  std::vector<GuardedBuffer> buffers_;
  std::size_t buffers_used_ = 0;
};

}  // namespace
}  // namespace gpu

Device& cuda_device() {
  static gpu::Gpu device;
  return device;
}

}  // namespace shapefuzz
