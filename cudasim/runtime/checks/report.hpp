// How the simulator stops: through the monitor of the call in progress.
#pragma once

#include <array>

#include <shapefuzz/device.hpp>

namespace shapefuzz::cudasim {

using Kind = DeviceFault::Kind;

// Has no monitor between calls, as in a static initializer.
inline DeviceCall current_call;

// Formatted without the heap, and cut short if it is too long.
class Text {
 public:
  [[gnu::format(printf, 2, 3)]] explicit Text(const char* format, ...);
  const char* c_str() const { return characters_.data(); }

 private:
  std::array<char, 512> characters_;
};

// That of the call, or else the process's. Null only outside a worker.
DeviceMonitor* current_monitor();

[[noreturn]] void report(Kind kind, const Text& message, const void* site = nullptr,
                         const void* other_site = nullptr);
[[noreturn]] void report_missing(const char* feature);

}  // namespace shapefuzz::cudasim
