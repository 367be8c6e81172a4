// Finds memory that a kernel leaks on every call.
//
// LeakSanitizer's scan takes milliseconds, so it is the last of three tests. First, a call must
// allocate more blocks than it frees. Second, so must two repeats of the call, which rules out
// caches and first-call setup. Third, the scan must find blocks that nothing points to.
#pragma once

#include <functional>

#include "fuzzers/worker/crash_handler.hpp"

namespace shapefuzz {

class LeakDetector {
 public:
  // Installs allocation hooks. There must be only one LeakDetector in a process.
  explicit LeakDetector(CrashHandler& handler);

  // See sanitizer::check_for_leaks.
  void check(const std::function<void()>& repeat, bool may_skip);

 private:
  CrashHandler& handler_;
  // A target that caches by shape gains memory on most cases, so each check roughly doubles the
  // number of such cases that are skipped before the next.
  int pause_ = 0;
  int left_to_skip_ = 0;
};

}  // namespace shapefuzz
