// Connects the worker to ASan, UBSan and LeakSanitizer.

#include <sanitizer/asan_interface.h>

#include "fuzzers/worker/sanitizer.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __ubsan_get_current_report_data(const char** check, const char** message,
                                                const char** file, unsigned* line, unsigned* column,
                                                char** address);

namespace shapefuzz {
namespace {

CrashHandler* handler = nullptr;

// Whether the report is of a failed allocation, which does not imply that the heap is corrupt.
bool is_allocation_failure(std::string_view problem) {
  return problem == "out-of-memory" || problem == "allocation-size-too-big";
}

// ASan makes no report when one of its own checks fails, as on a chunk with a damaged header.
void on_death() {
  handler->die_of_corruption(FailureKind::memory, "an internal error of AddressSanitizer");
}

void on_address_report(const char* /*log*/) {
  const std::size_t size = __asan_get_report_access_size();
  const bool is_write = __asan_get_report_access_type() != 0;
  const char* problem = __asan_get_report_description();
  if (is_allocation_failure(problem)) handler->die(FailureKind::memory, problem);
  if (size == 0) handler->die_of_corruption(FailureKind::memory, problem);
  handler->note_access(static_cast<int64_t>(size));
  // A wide access may start inside a tensor, and it is the part outside that is wrong.
  void* const start = __asan_get_report_address();
  const void* first_bad = __asan_region_is_poisoned(start, size);
  handler->die_of_access(
      is_write ? "wrote" : "read", first_bad != nullptr ? first_bad : start, FailureKind::memory,
      printed("%s in a %s of %zu bytes", problem, is_write ? "write" : "read", size).data());
}

}  // namespace

void sanitizer::report_to(CrashHandler& crash_handler) {
  handler = &crash_handler;
  __asan_set_error_report_callback(on_address_report);
  watch_for_leaks(crash_handler);
}

// The callback is set before every call, because libFuzzer replaces it when a search starts.
void sanitizer::before_call(GuardedCall& /*call*/) { __sanitizer_set_death_callback(on_death); }

void sanitizer::after_call(GuardedCall& /*call*/) {}

}  // namespace shapefuzz

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void __ubsan_on_report() {
  const char* check = "";
  const char* message = "";
  const char* file = "";
  unsigned line = 0;
  unsigned column = 0;
  char* address = nullptr;
  __ubsan_get_current_report_data(&check, &message, &file, &line, &column, &address);
  shapefuzz::handler->die_of_check(message, file, line, column);
}

extern "C" const char* __asan_default_options() {
  // Both copies of a module define every global, hence no check of the one-definition rule.
  return "symbolize=0:print_legend=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
         "detect_odr_violation=0:detect_stack_use_after_return=0:leak_check_at_exit=0:"
         "malloc_context_size=12:quarantine_size_mb=32:max_allocation_size_mb=8192";
}
// NOLINTEND(bugprone-reserved-identifier)
