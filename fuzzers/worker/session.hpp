// One target as a worker runs it, with the book-keeping that its supervisor relies on.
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

  // A sampled case is one of a search's many, which may go without the checks that cost most.
  enum class Mode : std::uint8_t { sampled, sampled_with_rerun, traced, unforked, complete };
  Verdict run_case(const Case& c, Mode mode);
  // The same for a search, which discards a case whose launches it cannot afford.
  Verdict run_if_affordable(const Case& c, Mode mode, int64_t allowance = 0);
  // What the last such case cost the simulator, whether or not it was given up.
  int64_t simulated_work() const { return budget_.need(); }
  // Passes as soon as a huge launch proves to be within the device's limits.
  Verdict run_for_launch_limits(const Case& c);
  ExpectedBehavior expect(const Case& c) { return runner_.expect(plain_, c); }
  std::vector<Tensor> outputs(const Case& c) { return runner_.outputs(plain_, c); }
  NativeCalls write_native(const Case& c) { return runner_.write_native(plain_, c); }

 private:
  std::optional<Verdict> run_within_budget(LaunchBudget& budget, const Case& c, Mode mode);

  WorkerContext context_;
  const RegisteredTarget& plain_;
  const RegisteredTarget* traced_;
  Contract contract_;
  CaseRunner runner_;
  LaunchBudget budget_;
  bool has_been_called_ = false;
};

}  // namespace shapefuzz
