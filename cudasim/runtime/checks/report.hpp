// Reports faults and unsupported features to the engine, through the DeviceMonitor of the call in
// progress.
#pragma once

#include <array>
#include <optional>

#include <shapefuzz/device.hpp>

namespace shapefuzz::cudasim {

using Kind = DeviceFault::Kind;

// The call in progress. Between calls, as in a static initializer, its monitor is null.
inline DeviceCall current_call;

// A printf-formatted string that does not use the heap. Text that is too long is truncated.
class Text {
 public:
  [[gnu::format(printf, 2, 3)]] explicit Text(const char* format, ...);
  const char* c_str() const { return characters_.data(); }

 private:
  std::array<char, 768> characters_;
};

// Returns the current call's monitor, or else the process's. It is null only outside a worker.
DeviceMonitor* current_monitor();

// Reports a fault in the code under test. `site` is the code address to blame, if the stack does
// not show it, and `other_site` is a second one, such as the other side of a race.
[[noreturn]] void report(Kind kind, const Text& message, const void* site = nullptr,
                         const void* other_site = nullptr);
// A launch that asked for more than the device has. Host code may notice that and launch something
// else, which clears this. Otherwise it is the fault of the call.
struct RefusedLaunch {
  Text why;
  const void* site;
};
inline std::optional<RefusedLaunch> refused_launch;
// Reports it if there is one, and otherwise returns.
void report_refused_launch();

// Stops the run because `feature` is not simulated. This is neither a pass nor a finding.
[[noreturn]] void report_missing(const char* feature);

}  // namespace shapefuzz::cudasim
