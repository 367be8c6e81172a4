// Declares what a worker does differently under each sanitizer. There is one worker program for
// each sanitizer, which links the matching files of sanitizers/.
#pragma once

#include <functional>

#include "fuzzers/worker/crash_handler.hpp"

namespace shapefuzz::sanitizer {

// Sends the sanitizer's reports to the handler. Call it once in a process.
void report_to(CrashHandler& handler);

// These are called around the code under test. after_call may end the process with a finding.
void before_call(GuardedCall& call);
void after_call(GuardedCall& call);

// Starts to count allocations. Call it once in a process.
void watch_for_leaks(CrashHandler& handler);
// Checks whether the case that has just run leaks memory. `repeat` must run that case again. A leak
// is recorded, and ends the process. With `may_skip`, a target that often gains memory without
// leaking is checked less often. Only ASan's worker looks for leaks.
void check_for_leaks(const std::function<void()>& repeat, bool may_skip);
// Calls `run`, and never counts what it allocates as leaked.
void ignoring_leaks(const std::function<void()>& run);

}  // namespace shapefuzz::sanitizer
