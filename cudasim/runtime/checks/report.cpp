#include "cudasim/runtime/checks/report.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "cudasim/runtime/exec/block.hpp"

namespace shapefuzz::cudasim {

Text::Text(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(characters_.data(), characters_.size(), format, arguments);
  va_end(arguments);
}

DeviceMonitor* current_monitor() {
  if (current_call.monitor != nullptr) return current_call.monitor;
  return monitor_of_this_process == nullptr ? nullptr : monitor_of_this_process();
}

void report(Kind kind, const Text& message, const void* site, const void* other_site) {
  report_refused_launch();
  // The engine calls describe_thread only for a kernel that it knows to use a device. For any
  // other, the message itself has to name the thread.
  const bool adds_thread = current_call.monitor == nullptr && running_block != nullptr;
  const Text text = adds_thread ? Text("%s, in %s", message.c_str(),
                                       running_block->describe(running_block->thread()).c_str())
                                : message;
  if (DeviceMonitor* monitor = current_monitor()) {
    monitor->fault({.kind = kind, .message = text.c_str(), .site = site, .other_site = other_site});
  }
  std::fprintf(stderr, "CUDA fault outside a kernel's test: %s\n", text.c_str());
  std::abort();
}

void report_refused_launch() {
  if (const auto refused = std::exchange(refused_launch, std::nullopt)) {
    running_block = nullptr;
    report(Kind::launch, refused->why, refused->site);
  }
}

void report_missing(const char* feature) {
  const Text why("the CUDA simulator does not have %s", feature);
  if (DeviceMonitor* monitor = current_monitor()) monitor->cannot_continue(why.c_str());
  std::fprintf(stderr, "%s\n", why.c_str());
  std::_Exit(2);
}

}  // namespace shapefuzz::cudasim
