// Connects the worker to MemorySanitizer. The engine is not instrumented, so it has to mark as
// initialized whatever it hands to a kernel.

#include <sanitizer/msan_interface.h>

#include "fuzzers/worker/sanitizer.hpp"

namespace shapefuzz {
namespace {

CrashHandler* handler = nullptr;

// These checks would see everything that the engine has written as uninitialized. They are turned
// off before the engine's static initializers run.
[[gnu::constructor(101)]] void stop_checking_libc() { __msan_scoped_disable_interceptor_checks(); }

}  // namespace

void sanitizer::report_to(CrashHandler& crash_handler) { handler = &crash_handler; }

void sanitizer::before_call(GuardedCall& call) {
  __msan_unpoison(&call, sizeof call);
  // The callback is set before every call, because libFuzzer replaces it when a search starts.
  __sanitizer_set_death_callback(
      [] { handler->die(FailureKind::undefined, "used a value that was never set"); });
}

// MemorySanitizer does not report copying an uninitialized value or computing with it, so the
// outputs are checked here.
void sanitizer::after_call(GuardedCall& call) {
  for (int index = 0; index < call.output_count() && call.has_returned(); ++index) {
    const TensorView& output = call.output(index);
    if (__msan_test_shadow(output.data, output.elements * size_of(output.dtype)) >= 0)
      handler->die(FailureKind::undefined, "an output comes from a value that was never set");
  }
}

}  // namespace shapefuzz

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __msan_default_options() {
  return "symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0";
}
