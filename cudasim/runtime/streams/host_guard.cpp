#include "cudasim/runtime/streams/host_guard.hpp"

#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <string_view>

namespace shapefuzz::cudasim {
namespace {

std::string_view bytes_of(const Touch& touch) {
  return {reinterpret_cast<const char*>(touch.region.host_bytes) + touch.begin,
          touch.end - touch.begin};
}

// The loop is written out because a library's code may be intercepted by ASan, and another task's
// write may have poisoned the same bytes.
std::size_t hash_of(const Touch& touch) {
  std::size_t hash = 0;
  for (const char byte : bytes_of(touch)) hash = (hash ^ byte) * 0x100'0000'01b3 + 1;
  return hash;
}

}  // namespace

void HostGuard::protect(const Touch& touch, const char* task) {
  ranges_.push_back({touch, task, touch.is_write ? 0 : hash_of(touch)});
  if (touch.is_write) __asan_poison_memory_region(bytes_of(touch).data(), bytes_of(touch).size());
}

void HostGuard::check_and_lift() {
  const auto changed = std::ranges::find_if(ranges_, [](const Protected& range) {
    return !range.touch.is_write && hash_of(range.touch) != range.hash;
  });
  if (changed != ranges_.end()) report_early(*changed, "wrote to");
  lift();
}

void HostGuard::lift() {
  for (const auto& [touch, task, hash] : ranges_) {
    if (touch.is_write)
      __asan_unpoison_memory_region(bytes_of(touch).data(), bytes_of(touch).size());
  }
  ranges_.clear();
}

void HostGuard::explain_fault() const {
  static bool is_explained = false;
  if (is_explained || ranges_.empty() || __asan_report_present() == 0) return;
  const auto* address = static_cast<const char*>(__asan_get_report_address());
  for (const Protected& range : ranges_) {
    const std::string_view bytes = bytes_of(range.touch);
    if (!range.touch.is_write || address < bytes.begin() || address >= bytes.end()) continue;
    // Reporting a fault asks for an earlier one again.
    is_explained = true;
    report_early(range, __asan_get_report_access_type() == 0 ? "read" : "wrote to");
  }
}

void HostGuard::report_early(const Protected& range, const char* verb) {
  report(
      Kind::race,
      Text("the host %s %s, which %s may still be %s. It needs cudaStreamSynchronize or "
           "cudaEventSynchronize first",
           verb, range.touch.region.name, range.task, range.touch.is_write ? "writing" : "reading"),
      nullptr, range.touch.site);
}

}  // namespace shapefuzz::cudasim
