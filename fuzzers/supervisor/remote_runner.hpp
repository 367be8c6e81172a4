// Runs given cases on a target, in a worker that is replaced whenever one kills it.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "fuzzers/supervisor/worker_process.hpp"

namespace shapefuzz {

// A stray write that did not end the process may have damaged it, so it is replaced all the same.
inline bool ends_its_process(const Verdict& verdict) {
  return verdict.was_fatal || (verdict.has_failed() && verdict.failure.kind == FailureKind::memory);
}

class RemoteRunner {
 public:
  RemoteRunner(const WorkerConfig& config, const Target& target, const TimingModel& timing = {})
      : config_(config), target_(target), timing_(timing) {}

  const Target& target() const { return target_; }

  struct RunOptions {
    // So that nothing is left from other cases. A case with earlier calls always gets that.
    bool in_fresh_process = false;
    bool with_short_timeout = false;
    bool only_for_launch_limits = false;
    bool has_low_memory_limit = false;
    bool skips_forked_run = false;
    // The target is known to hang, so a call that is overdue is not waited for any longer.
    bool has_hung = false;
  };
  // The target's contract must admit the case.
  Verdict run_case(const Case& c, RunOptions options);
  // What the kernel printed during the last case.
  const std::string& output() const { return output_; }

  // Nothing if the reference is a kernel, and is itself at fault.
  std::optional<ExpectedBehavior> expect(const Case& c);
  // What the kernel gives, unjudged. None if it does not return.
  std::vector<Tensor> outputs(const Case& c);
  NativeCalls write_native(const Case& c);
  // Adds what the case reaches to `coverage`.
  Verdict cover(const Case& c, Coverage& coverage);

  // Ends the workers, and returns the CPU seconds that all workers have used.
  double stop();

 private:
  // There is one for each value of the variants that a process settles.
  struct Worker {
    Variants variants;
    std::unique_ptr<WorkerProcess> process;
  };

  WorkerReply ask(WorkerRequest::Verb verb, const Case& c, const TimeoutPolicy& policy,
                  Coverage* coverage = nullptr);
  void retire(WorkerProcess& worker);

  const WorkerConfig& config_;
  const Target& target_;
  TimingModel timing_;
  std::vector<Worker> workers_;
  std::string output_;
  double cpu_seconds_ = 0;
  bool has_deadly_stragglers_ = false;
};

}  // namespace shapefuzz
