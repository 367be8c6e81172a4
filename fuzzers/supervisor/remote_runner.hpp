// Runs given cases on a target in a worker process, and replaces the worker whenever a case kills
// it.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "fuzzers/supervisor/worker_process.hpp"

namespace shapefuzz {

// Whether the worker must be replaced after this verdict. That includes a stray write that the
// process survived, since it may have corrupted memory.
inline bool ends_its_process(const Verdict& verdict) {
  // A stray access that has a source line, and was not fatal, was stopped before it did any harm.
  return verdict.was_fatal ||
         (verdict.has_failed() && verdict.failure.kind == FailureKind::memory &&
          !verdict.failure.has_source_site());
}

class RemoteRunner {
 public:
  RemoteRunner(const WorkerConfig& config, const Target& target, const TimingModel& timing = {})
      : config_(config), target_(target), timing_(timing) {}

  const Target& target() const { return target_; }

  struct RunOptions {
    // Start a new worker, so that no state is left from other cases. A case with earlier calls
    // always gets a new worker.
    bool in_fresh_process = false;
    // See TimeoutPolicy for this and has_low_memory_limit.
    bool with_short_timeout = false;
    bool only_for_launch_limits = false;
    bool has_low_memory_limit = false;
    bool skips_forked_run = false;
    // The target is known to hang, so a call that is overdue is not waited for any longer.
    bool has_hung = false;
    // See WorkerRequest.
    bool is_dispensable = false;
  };
  // Runs the case and returns the verdict. The case must be within the target's contract.
  Verdict run_case(const Case& c, RunOptions options);
  // What the kernel printed during the last case.
  const std::string& output() const { return output_; }

  // Returns what a correct kernel does with the case, or nothing if the reference itself fails.
  std::optional<ExpectedBehavior> expect(const Case& c);
  // Returns the kernel's outputs without judging them. There are none if the call does not return.
  std::vector<Tensor> outputs(const Case& c);
  NativeCalls write_native(const Case& c);
  // Adds what the case reaches to `coverage`.
  Verdict cover(const Case& c, Coverage& coverage);

  // Ends the workers, and returns the CPU seconds that all workers have used.
  double stop();

 private:
  // Some variants are fixed for a whole process, so each combination of them gets its own worker.
  struct Worker {
    Variants variants;
    std::unique_ptr<WorkerProcess> process;
  };

  WorkerReply ask(WorkerRequest::Verb verb, const Case& c, const TimeoutPolicy& policy,
                  Coverage* coverage = nullptr, bool is_dispensable = false);
  void retire(WorkerProcess& worker);

  const WorkerConfig& config_;
  const Target& target_;
  TimingModel timing_;
  std::vector<Worker> workers_;
  std::string output_;
  double cpu_seconds_ = 0;
  bool has_died_between_calls_ = false;
};

}  // namespace shapefuzz
