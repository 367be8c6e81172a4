// Runs a case on a target in this process, and judges the result against the oracle.
#pragma once

#include "fuzzers/execution/kernel_reference.hpp"
#include "fuzzers/execution/tight_run.hpp"
#include "fuzzers/protocol/verdict.hpp"
#include "oracles/framework/compare.hpp"

namespace shapefuzz {

// How thoroughly a case is checked. `two_runs` calls the kernel again with different bytes in its
// outputs, which doubles the cost. `all` may also add a run in a forked process (see
// tight_run.hpp), which costs as much as hundreds of cases.
enum class Checks : std::uint8_t { single_run, two_runs, all };

class CaseRunner {
 public:
  CaseRunner(const Contract& contract, CallObserver& observer)
      : contract_(contract),
        observer_(observer),
        call_(contract, observer),
        kernel_reference_(contract, observer),
        tight_runs_(contract) {}

  // Runs the case and returns the verdict. The case must be within the contract.
  Verdict run_case(const RegisteredTarget& target, const Case& c, Checks checks);
  // Returns what a correct kernel does with the case, without calling the kernel under test.
  ExpectedBehavior expect(const RegisteredTarget& target, const Case& c);
  // Returns the kernel's outputs without judging them. There are none unless the case is defined
  // and not stretched, and the call returns normally.
  std::vector<Tensor> outputs(const RegisteredTarget& target, const Case& c);
  // Returns the case as source code that calls the target's library directly.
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
    // If the reference is a kernel, this starts with the cheap, unmeasured bound. It is replaced by
    // the measured one the first time that an output is outside it.
    OracleResult& answer;
    mutable bool is_measured = false;
    mutable std::optional<Case> with_saved;
  };

  OracleResult expected_for(const RegisteredTarget& target, const Case& c,
                            KernelReference::Bound bound);
  // Returns the answer with only the bounds that are derived, and not those that are declared.
  OracleResult derived_answer(const RegisteredTarget& target, const Case& c,
                              KernelReference::Bound bound);
  Expected run_own_reference(const OwnReference& reference, const Case& c, OutputTypes types,
                             KernelReference::Bound bound);
  // Returns the case that the kernel gets. For a backward pass, it has the forward outputs filled
  // in.
  const Case& as_called(const Trial& trial) const;
  Verdict judge(const RegisteredTarget& target, const Case& c, Checks checks);
  ExpectedBehavior behavior_of(const OracleResult& answer) const;
  // Asks the reference where a stretched case's outputs repeat. If its stores may race only when it
  // is longer, `answer` is changed to say so. Returns nothing if a longer case is not defined.
  std::optional<std::vector<RepeatingPart>> repeating_parts(const RegisteredTarget& target,
                                                            const Case& c, OracleResult& answer);
  Verdict judge_stretched(const RegisteredTarget& target, const Case& c);
  // Calls the kernel once, and compares its outputs. They are first filled with the bytes of
  // `poison`, so that an element which is never written can be recognized.
  Run run(const Trial& trial, std::uint16_t poison);
  void judge_ending(const CallEnding& ending, const Validity& validity, const char* subject,
                    Verdict& verdict) const;
  Failure explain(const Trial& trial, const Run& wrong, std::uint16_t poison);
  FailureKind classify_wrong_values(const Trial& trial, double error);

  const Contract& contract_;
  CallObserver& observer_;
  GuardedCall call_;
  KernelReference kernel_reference_;
  TightRuns tight_runs_;
};

}  // namespace shapefuzz
