// Turns every way that a worker can die into a CrashRecord: sanitizer reports, signals, escaped
// exceptions, exit(), and what a Device sees. The facts come from the sanitizers' interfaces, and
// not from their logs. Addresses are left for the supervisor to symbolize, so dying is quick.
#pragma once

#include <csetjmp>
#include <cstdio>
#include <functional>
#include <span>

#include "fuzzers/execution/guarded_call.hpp"
#include "fuzzers/protocol/worker_status.hpp"
#include "fuzzers/worker/work_budget.hpp"
#include "support/os/clocks.hpp"

namespace shapefuzz {

// A message of fixed size, because signal handlers may not allocate.
using Text = std::array<char, 1024>;

template <class... Args>
Text printed(const char* format, Args... args) {
  Text text{};
  std::snprintf(text.data(), text.size(), format, args...);
  return text;
}

class CrashHandler final : public CallObserver {
 public:
  // Installs the handlers. There must be only one CrashHandler in a process.
  explicit CrashHandler(WorkerStatus& status);

  // Installs the handler for exit(). Exit handlers run in reverse order, so call this again after
  // libFuzzer has added its own.
  static void watch_for_exit();

  // Has `print` called as the process dies of a failure, perhaps in a signal handler. An
  // interpreter prints its own stack there.
  void print_before_dying(void (*print)()) { print_stack_ = print; }

  // Sets a function to call as the process dies of anything. It may add the frames of another
  // program, such as one under an emulator.
  void add_frames_before_dying(void (*add)()) { add_other_frames_ = add; }
  void add_frames(const char* program, std::span<const std::uint64_t> instructions);

  // Marks the end of loading, and resets any floating-point mode that static initializers have set.
  void finish_loading();

  void entering(GuardedCall& call) override;
  void leaving() override;
  void set_in_reference(bool is_in_reference) override {
    status_.is_in_reference = is_in_reference;
  }
  void interpreting(int64_t work) override;
  void begin_compiling(int cost) override;
  void end_compiling() override;
  double seconds_compiling() const { return seconds_compiling_; }
  void fault(const DeviceFault& fault) override;
  void cannot_continue(const char* why) override { die_of_error(why); }
  void give_up(const char* why) override {
    finish(CrashRecord::State::given_up, FailureKind::crash, why, nullptr);
  }
  void launching(const LaunchProgress& progress) override;
  void within(const LaunchLimit& limit) override;

  // Calls `run`. Returns false if it was abandoned because the budget refused it.
  bool run_within(WorkBudget& budget, const std::function<void()>& run);
  // Jumps back to run_within, when TooCostly cannot be thrown through a noexcept function.
  [[noreturn]] void give_up() { std::longjmp(given_up_, 1); }

  // Writes a record with a stack that was captured earlier, and does not end the process.
  // clear_record takes it back.
  void record(FailureKind kind, const char* message, std::span<void* const> stack);
  void clear_record();

  // These add details to the record of a failure that is about to end the process.
  void note_crash(CrashType type, const char* reason, int signal = 0);
  void note_access(int64_t bytes);

  // Records a failure with the current stack, and exits. Outside the code under test and its
  // threads, the failure is recorded as an error and not as a finding.
  [[noreturn]] void die(FailureKind kind, const char* message, const void* site = nullptr);
  // Records an error that is not the kernel's fault, and exits.
  [[noreturn]] void die_of_error(const char* message);
  // Like `die`, for a bad access or an allocator's error. These are findings even between calls,
  // because uninstrumented code can corrupt the heap unseen, and the worker then trips over it.
  [[noreturn]] void die_of_corruption(FailureKind kind, const char* message);
  // Reports a bad access by the tensor that it was near, as in "wrote 4 bytes before x". If it was
  // near none, the `otherwise` kind and message are used.
  [[noreturn]] void die_of_access(const char* verb, const void* address, FailureKind otherwise_kind,
                                  const char* otherwise);

  // Reports a failed UBSan check, at the position that UBSan gave.
  [[noreturn]] void die_of_check(const char* message, const char* file, unsigned line,
                                 unsigned column);

  bool is_in_kernel() const { return status_.is_in_kernel(); }

 private:
  static void claim_record();
  void write_record(FailureKind kind, const char* message, std::span<void* const> stack);
  [[noreturn]] void finish(CrashRecord::State state, FailureKind kind, const char* message,
                           const void* site);

  WorkerStatus& status_;
  bool is_loading_ = true;
  GuardedCall* call_ = nullptr;
  std::int64_t max_steps_ = 0;  // The most steps of any launch in this call.
  WorkBudget* budget_ = nullptr;
  std::jmp_buf given_up_;
  void (*print_stack_)() = nullptr;
  void (*add_other_frames_)() = nullptr;
  Stopwatch since_compilation_began_;
  double seconds_compiling_ = 0;
};

}  // namespace shapefuzz
