// Stands in for a sanitizer's runtime, in a worker that has none.

#include <csignal>

#include "fuzzers/worker/sanitizer.hpp"

namespace shapefuzz {

// A stack overflow can only be reported from another stack.
void sanitizer::report_to(CrashHandler& /*handler*/) {
  static std::array<std::byte, 1 << 18> signal_stack;
  const stack_t stack = {.ss_sp = signal_stack.data(), .ss_size = signal_stack.size()};
  sigaltstack(&stack, nullptr);
}

void sanitizer::before_call(GuardedCall& /*call*/) {}
void sanitizer::after_call(GuardedCall& /*call*/) {}

}  // namespace shapefuzz

// NOLINTBEGIN(bugprone-reserved-identifier)
// Such a worker's kernels are interpreted, so its own addresses are of no use.
extern "C" int __sanitizer_get_module_and_offset_for_pc(void* /*address*/, char* /*module*/,
                                                        std::size_t /*capacity*/,
                                                        void** /*offset*/) {
  return 0;
}

// libFuzzer prints a warning for each of these that is missing.
extern "C" int __sanitizer_acquire_crash_state() { return 1; }
extern "C" void __sanitizer_print_stack_trace() {}
extern "C" void __sanitizer_set_death_callback(void (* /*callback*/)()) {}
// NOLINTEND(bugprone-reserved-identifier)
