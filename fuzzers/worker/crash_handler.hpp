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
#include "fuzzers/worker/launch_budget.hpp"

namespace shapefuzz {

// Signal handlers may not allocate.
using Text = std::array<char, 1024>;

template <class... Args>
Text printed(const char* format, Args... args) {
  Text text{};
  std::snprintf(text.data(), text.size(), format, args...);
  return text;
}

class CrashHandler final : public CallObserver {
 public:
  // One per process. It installs itself.
  explicit CrashHandler(WorkerStatus& status);

  // Handlers run in reverse order, so call this again after libFuzzer has added its own.
  static void watch_for_exit();

  // Undoes what static initializers may have done to the process.
  void finish_loading();

  void entering(GuardedCall& call) override;
  void leaving() override;
  void consulting(bool is_in_reference) override { status_.is_in_reference = is_in_reference; }
  void fault(const DeviceFault& fault) override;
  void cannot_continue(const char* why) override { die_of_error(why); }
  void launching(const LaunchProgress& progress) override;
  void within(const LaunchLimit& limit) override;

  // False if the budget refused a launch, so that `run` was given up.
  bool run_within(LaunchBudget& budget, const std::function<void()>& run);
  // For when TooCostly meets a noexcept function.
  [[noreturn]] void give_up() { std::longjmp(given_up_, 1); }

  // Writes a record with a stack that was captured earlier, and does not end the process.
  void record(FailureKind kind, const char* message, std::span<void* const> stack);
  void withdraw();

  // Gives the details of the failure that the process is about to die of.
  void note_crash(CrashType type, const char* reason, int signal = 0);
  void note_access(int64_t bytes);

  // With the current stack. Outside the code under test and its threads, it is an error.
  [[noreturn]] void die(FailureKind kind, const char* message, const void* site = nullptr);
  [[noreturn]] void die_of_error(const char* message);
  // For a bad access or an allocator's complaint. Between calls it is a finding too, since code
  // that no sanitizer watches can damage the heap unseen, and the worker is then the first to
  // stumble.
  [[noreturn]] void die_of_damage(FailureKind kind, const char* message);
  [[noreturn]] void die_of_access(const char* verb, const void* address, FailureKind otherwise_kind,
                                  const char* otherwise);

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
  std::int64_t max_steps_ = 0;  // Of any launch in this call.
  LaunchBudget* budget_ = nullptr;
  std::jmp_buf given_up_;
};

}  // namespace shapefuzz
