// Connects the worker to ThreadSanitizer.

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#include "fuzzers/worker/sanitizer.hpp"

namespace shapefuzz {
namespace {

struct Access {
  void* address = nullptr;
  int is_write = 0;
  std::array<void*, 8> stack{};

  // Returns the first frame outside the sanitizer's runtime, skipping its memcpy, for example.
  const void* site() const {
    Dl_info ours{};
    dladdr(reinterpret_cast<void*>(&sanitizer::report_to), &ours);
    for (const void* frame : stack) {
      if (Dl_info theirs{}; dladdr(frame, &theirs) != 0 && theirs.dli_fbase != ours.dli_fbase)
        return frame;
    }
    return nullptr;
  }
};

CrashHandler* handler = nullptr;
// The runtime holds its locks while it reports, so the first report is kept until the call ends.
std::atomic<const char*> problem = nullptr;
std::array<Access, 2> accesses;

}  // namespace

void sanitizer::report_to(CrashHandler& crash_handler) { handler = &crash_handler; }

void sanitizer::before_call(GuardedCall& /*call*/) {}

void sanitizer::after_call(GuardedCall& /*call*/) {
  if (problem == nullptr) return;
  const auto verb = [](const Access& access) { return access.is_write != 0 ? "write" : "read"; };
  const Text message =
      accesses[1].address == nullptr
          ? printed("%s", problem.load())
          : printed("a %s races with another thread's %s", verb(accesses[0]), verb(accesses[1]));
  handler->fault({DeviceFault::Kind::race, message.data(), accesses[0].address, accesses[0].site(),
                  accesses[1].site()});
}

}  // namespace shapefuzz

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void __tsan_on_report(void* report) {
  using namespace shapefuzz;
  if (problem != nullptr) return;
  const char* description = "";
  int unused = 0;
  int count = 0;
  void* sleep = nullptr;
  __tsan_get_report_data(report, &description, &unused, &unused, &count, &unused, &unused, &unused,
                         &unused, &sleep, 1);
  for (int index = 0; index < std::min<int>(count, accesses.size()); ++index) {
    Access& access = accesses[index];
    __tsan_get_report_mop(report, index, &unused, &access.address, &unused, &access.is_write,
                          &unused, access.stack.data(), access.stack.size());
  }
  problem = description;
}

extern "C" const char* __tsan_default_options() {
  // The runtime cannot see how code that is not instrumented, ours and OpenMP's, orders its
  // accesses.
  return "symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:ignore_noninstrumented_modules=1:"
         "atexit_sleep_ms=0:report_thread_leaks=0:report_signal_unsafe=0:die_after_fork=0";
}
// NOLINTEND(bugprone-reserved-identifier)
