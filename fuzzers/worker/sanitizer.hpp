// What differs between the workers of the sanitizers. Each links its own part of sanitizers/.
#pragma once

#include <functional>

#include "fuzzers/worker/crash_handler.hpp"

namespace shapefuzz::sanitizer {

// Once in a process.
void report_to(CrashHandler& handler);

// Around the code under test. The second may end the process with a finding.
void before_call(GuardedCall& call);
void after_call(GuardedCall& call);

// After a case, with a way to run it again. A leak ends the process with a record of it.
void check_for_leaks(const std::function<void()>& repeat, bool may_skip);
void ignoring_leaks(const std::function<void()>& run);

}  // namespace shapefuzz::sanitizer
