// Runs a case on a target in this process, and gives the verdict.
#pragma once

#include "fuzzers/execution/kernel_reference.hpp"
#include "fuzzers/execution/tight_run.hpp"
#include "fuzzers/protocol/verdict.hpp"
#include "oracles/framework/compare.hpp"

namespace shapefuzz {

// Checks that need the kernel to run again cost as much as another case, so a search samples them.
// `all` adds a run in a forked process, which costs as much as hundreds.
enum class Checks : std::uint8_t { single_run, two_runs, all };

class CaseRunner {
 public:
  CaseRunner(const Contract& contract, CallObserver& watch)
      : contract_(contract),
        observer_(watch),
        call_(contract, watch),
        kernel_reference_(contract, watch),
        tight_runs_(contract) {}

  // The contract must admit the case.
  Verdict run_case(const RegisteredTarget& target, const Case& c, Checks checks);
  ExpectedBehavior expect(const RegisteredTarget& target, const Case& c);
  std::vector<Tensor> outputs(const RegisteredTarget& target, const Case& c);
  NativeCalls write_native(const RegisteredTarget& target, const Case& c);

 private:
  struct Run {
    CallEnding ending;
    Buffer<Tensor> outputs;
    Differences differences;

    bool has_wrong_values() const { return differences.wrong > 0; }
  };
  struct Trial {
    const RegisteredTarget& target;
    const Case& c;
    // A twin's is replaced by a measured one if the kernel differs from it.
    OracleResult& answer;
    mutable bool is_measured = false;
  };

  OracleResult consult(const RegisteredTarget& target, const Case& c, KernelReference::Bound bound);
  Verdict judge(const RegisteredTarget& target, const Case& c, Checks checks);
  Run run(const Trial& trial, std::uint16_t poison);
  void judge_ending(const CallEnding& ending, const Validity& validity, const char* speaker,
                    Verdict& verdict) const;
  Failure explain(const Trial& trial, const Run& wrong, std::uint16_t poison);
  FailureKind rank_wrong_values(const Trial& trial, double error);

  const Contract& contract_;
  CallObserver& observer_;
  GuardedCall call_;
  KernelReference kernel_reference_;
  TightRuns tight_runs_;
};

}  // namespace shapefuzz
