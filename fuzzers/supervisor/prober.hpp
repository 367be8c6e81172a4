// Runs given cases on a target, in a worker that is replaced whenever one kills it.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "fuzzers/supervisor/worker_process.hpp"

namespace shapefuzz {

class Prober {
 public:
  Prober(const Workshop& workshop, const Target& target, const Pace& pace = {})
      : workshop_(workshop), target_(target), pace_(pace) {}

  const Target& target() const { return target_; }

  struct Manner {
    // So that nothing is left from other cases. A case with earlier calls always gets that.
    bool in_fresh_process = false;
    bool with_short_patience = false;
    bool only_for_launch_limits = false;
  };
  // The target's contract must admit the case.
  Verdict examine(const Case& c, Manner manner);
  // What the kernel printed during the last case.
  const std::string& output() const { return output_; }

  // Nothing if the reference is a kernel, and is itself at fault.
  std::optional<Expectation> expect(const Case& c);
  // What the kernel gives, unjudged. None if it does not return.
  std::vector<Tensor> outputs(const Case& c);

  // Ends the worker, and returns the CPU seconds that all workers have used.
  double stop();

 private:
  WorkerProcess& worker();

  const Workshop& workshop_;
  const Target& target_;
  Pace pace_;
  std::optional<WorkerProcess> worker_;
  std::string output_;
  double cpu_seconds_ = 0;
};

}  // namespace shapefuzz
