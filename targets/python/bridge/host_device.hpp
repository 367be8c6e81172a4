// Defines the Device of a Python kernel on `cuda`. Its tensors stay where they are, since Python
// either simulates the device on that memory, or copies them to a real one. The CUDA simulator is
// told of each call too, once an extension has brought it in.
#pragma once

#include "targets/python/bridge/bridge.hpp"

namespace shapefuzz::python {

class HostDevice final : public Device, private DeviceMonitor {
 public:
  void attach(Device& simulator) { simulator_ = &simulator; }

 private:
  void begin_call(const DeviceCall& call) override {
    state().device_call = call;
    if (simulator_ != nullptr)
      simulator_->begin_call({this, call.schedule, call.stores_may_race, call.large});
  }
  void* upload(const DeviceBuffer& buffer) override {
    if (simulator_ != nullptr) simulator_->upload(buffer);
    return buffer.host;
  }
  void end_call() override {
    if (simulator_ != nullptr) simulator_->end_call();
  }
  void describe_thread(char* text, std::size_t capacity) override {
    *text = '\0';
    if (simulator_ != nullptr) simulator_->describe_thread(text, capacity);
  }
  const char* owner_of(const void* address) override {
    return simulator_ == nullptr ? nullptr : simulator_->owner_of(address);
  }
  void report_earlier_fault() override {
    if (simulator_ != nullptr) simulator_->report_earlier_fault();
  }

  static DeviceMonitor& engine() { return *state().device_call.monitor; }
  void fault(const DeviceFault& fault) override { engine().fault(fault); }
  void cannot_continue(const char* why) override { engine().cannot_continue(why); }
  void give_up(const char* why) override { engine().give_up(why); }
  void within(const LaunchLimit& limit) override { engine().within(limit); }
  void begin_compiling(int cost) override { engine().begin_compiling(cost); }
  void end_compiling() override { engine().end_compiling(); }
  // The extension's bindings turn the exception into Python's, so the engine keeps it too.
  void launching(const LaunchProgress& progress) override {
    if (!keeping_exceptions([&] { engine().launching(progress); }))
      std::rethrow_exception(state().kept);
  }

  Device* simulator_ = nullptr;
};

}  // namespace shapefuzz::python
