// Implements the Device interface, through which the engine gives the simulator each call's tensors
// and schedule.

#include <cstdio>

#include <shapefuzz/device.hpp>

#include "cudasim/host_access.hpp"
#include "cudasim/runtime/api/errors.hpp"
#include "cudasim/runtime/checks/garbage.hpp"
#include "cudasim/runtime/exec/block.hpp"
#include "cudasim/runtime/memory/global_memory.hpp"
#include "cudasim/runtime/streams/streams.hpp"

namespace shapefuzz {
namespace cudasim {
namespace {

class Simulator final : public Device {
 public:
  void begin_call(const DeviceCall& call) override {
    // The last call may have been left by an exception, without end_call.
    forget_garbage_stored();
    current_call = call;
    last_error = cudaSuccess;
    refused_launch.reset();
    schedule.begin_call(call.schedule);
    choose_unset_real(call.schedule);
    forget_captures();
    timeline.forget();
    global_memory.begin_call();
  }

  void* upload(const DeviceBuffer& buffer) override {
    Region& region =
        global_memory.add_slot(Region::Type::tensor, buffer.name, buffer.host, buffer.bytes);
    // In a large call, blocks that are left out might have set any byte.
    region.set.reset(buffer.initialized || current_call.large != nullptr);
    region.is_read_only = buffer.read_only;
    if (buffer.is_large) region.make_large();
    region.is_scratch = buffer.is_scratch;
    region.is_padding = buffer.is_padding;
    return reinterpret_cast<void*>(region.address);
  }

  void report_earlier_fault() override {
    report_refused_launch();
    timeline.explain_host_fault();
  }

  void end_call() override {
    report_refused_launch();
    timeline.host_waits_for_all();
    report_garbage_left();
    current_call = {};
  }

  void describe_thread(char* text, std::size_t capacity) override {
    std::snprintf(
        text, capacity, "%s",
        running_block == nullptr ? "" : running_block->describe(running_block->thread()).c_str());
  }

  const char* owner_of(const void* pointer) override {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    if (!GlobalMemory::in_slots(address)) return nullptr;
    const Region& region = *global_memory.near(address);
    return region.type == Region::Type::none ? "a freed block" : region.name;
  }
};

}  // namespace
}  // namespace cudasim

Device& cuda_device() {
  static cudasim::Simulator simulator;
  return simulator;
}

}  // namespace shapefuzz

void* cudasim_device() { return &shapefuzz::cuda_device(); }
