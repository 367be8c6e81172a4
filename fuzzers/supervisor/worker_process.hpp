// Manages one worker from the supervisor's side. It sends a request, enforces the time and memory
// limits, and returns the reply or the cause of the worker's death.
#pragma once

#include <functional>
#include <memory>

#include "fuzzers/protocol/messages.hpp"
#include "fuzzers/supervisor/target_kind.hpp"
#include "fuzzers/supervisor/timing_model.hpp"
#include "support/os/clocks.hpp"

namespace shapefuzz {

// Thrown when the run is interrupted, or when a search's time runs out during a long case.
struct Abandoned {};

struct TimeoutPolicy {
  TimingModel timing;
  // Whether a call counts as hung as soon as it is suspected. This saves time once the target is
  // known to hang.
  bool uses_short_timeout = false;
  // Whether an overdue call gets extra time, in case it is only compiling or tuning.
  bool allows_warm_up = true;
  // Whether to give up on a case for which a user's reference is slow.
  bool may_skip_case = false;
  // Whether a call that gains much memory is assumed to run out of it. This saves time once the
  // target is known to run out.
  bool has_low_memory_limit = false;
  // Whether to kill a worker that needs a restart, and drop the case that it is running.
  bool may_replace_worker = false;
  // Whether to wait a little for threads that a call has left running, since they may yet crash.
  bool waits_for_leftover_threads = false;
  // Whether the case is large. It is then dropped if it is slow.
  bool is_large = false;
  // Called some fifty times a second while waiting. It may throw Abandoned.
  std::function<void(bool is_call_suspect)> on_wait;
};

class ForkServer;

class WorkerProcess {
 public:
  WorkerProcess(const WorkerConfig& config, const Module& module, Copies copies,
                ForkServer* server = nullptr);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  // Sends the request and waits for the reply. If the code under test kills the worker or hangs,
  // the reply's verdict is that failure. Any other death throws Error.
  WorkerReply ask(const WorkerRequest& request, const TimeoutPolicy& policy = {});

  int channel() const { return channel_.number(); }
  WorkerStatus& status() const { return *status_; }
  // The last of what the worker printed during the latest request.
  const std::string& output() const { return output_; }
  // Whether it holds so much memory, or so many threads and processes, that it should be replaced.
  bool needs_restart() const { return needs_restart_; }
  double cpu_seconds() const { return process_->cpu_seconds(); }
  // Ends the worker, and returns the CPU seconds that it used.
  double stop();

 private:
  // Tracks the time and memory of one call of the code under test, or of one gap between calls.
  struct Watchdog {
    std::uint64_t entries_and_exits = 0;
    std::uint64_t progress = 0;
    std::uint64_t compilations = 0;
    double seconds = 0;
    double limit = 0;
    std::optional<int64_t> first_bytes;
    int64_t max_bytes = 0;

    bool has_grown_much() const;
  };

  bool wait_for_reply(int milliseconds);
  bool read_output();
  void watch_compilation(const Watchdog& watchdog);
  void check_timeouts(Watchdog& watchdog, double elapsed, const TimeoutPolicy& policy);
  void watch_footprint(Watchdog& watchdog, const TimeoutPolicy& policy);
  void drop_case(const char* why);
  bool survives_leftover_threads();
  WorkerReply accept(WorkerReply reply, const TimeoutPolicy& policy);
  // Throws Error for something that went wrong outside any kernel.
  [[noreturn]] void fail_outside_kernel(const std::string& what) const;
  Failure unrecorded_failure(const Process::Ending& ending) const;
  WorkerReply report_death(const Watchdog& watchdog);

  const WorkerConfig& config_;
  const Module& module_;
  WorkerStatus* status_ = nullptr;
  Descriptor channel_;
  Descriptor printed_;
  std::unique_ptr<Process> process_;
  std::string output_;
  bool is_loading_ = false;
  int64_t elements_given_ = 0;
  Stopwatch since_footprint_;
  Stopwatch since_announcement_;
  int64_t lasting_tasks_ = 1;
  bool needs_restart_ = false;
  // Why the supervisor killed the worker, if it did: for a failure, or to drop the case.
  std::optional<Failure> killed_for_;
  std::optional<std::string> dropped_for_;
};

}  // namespace shapefuzz
