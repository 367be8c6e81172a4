// Runs one target's cases in a worker, and records the timings that the supervisor uses to detect
// hangs.
#pragma once

#include "fuzzers/execution/case_runner.hpp"
#include "fuzzers/worker/crash_handler.hpp"

namespace shapefuzz {

struct WorkerContext {
  WorkerStatus& status;
  CrashHandler& handler;
};

class Session {
 public:
  // `traced` is the same target in the module's traced copy, or null.
  Session(const WorkerContext& context, const RegisteredTarget& plain,
          const RegisteredTarget* traced);

  const Contract& contract() const { return contract_; }
  WorkerStatus& status() const { return context_.status; }
  bool has_traced_copy() const { return traced_ != nullptr; }

  // How a case is run. The first three are for a search, and may skip the leak check: `sampled`
  // runs the case once, `sampled_with_rerun` adds the costlier checks, and `traced` runs it once in
  // the traced copy. `unforked` makes every check that needs no fork, and `complete` makes all.
  enum class Mode : std::uint8_t { sampled, sampled_with_rerun, traced, unforked, complete };
  Verdict run_case(const Case& c, Mode mode);
  // Like run_case, but discards a case that is over the search's budget.
  Verdict run_if_affordable(const Case& c, Mode mode, const Allowance& allowance);
  // The simulated or interpreted work of the last run_if_affordable, whether or not its case was
  // discarded.
  int64_t simulated_work() const { return budget_.need(); }
  // Runs the case only to check its launches. It passes as soon as a huge launch proves to be
  // within the device's limits.
  Verdict run_for_launch_limits(const Case& c);
  ExpectedBehavior expect(const Case& c) { return runner_.expect(plain_, c); }
  std::vector<Tensor> outputs(const Case& c) { return runner_.outputs(plain_, c); }
  NativeCalls write_native(const Case& c) { return runner_.write_native(plain_, c); }

 private:
  std::optional<Verdict> run_within_budget(WorkBudget& budget, const Case& c, Mode mode);

  WorkerContext context_;
  const RegisteredTarget& plain_;
  const RegisteredTarget* traced_;
  Contract contract_;
  CaseRunner runner_;
  WorkBudget budget_;
  bool has_been_called_ = false;
};

}  // namespace shapefuzz
