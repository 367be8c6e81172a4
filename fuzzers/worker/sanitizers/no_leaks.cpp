// Provides leak checks that do nothing, for the sanitizers other than ASan, which lack
// LeakSanitizer, and for Python, which keeps memory between calls.

#include "fuzzers/worker/sanitizer.hpp"

namespace shapefuzz {

void sanitizer::watch_for_leaks(CrashHandler& /*handler*/) {}

void sanitizer::check_for_leaks(const std::function<void()>& /*repeat*/, bool /*may_skip*/) {}

void sanitizer::ignoring_leaks(const std::function<void()>& run) { run(); }

}  // namespace shapefuzz
