// Runs a case on a target in this process, and gives the verdict.
#pragma once

#include "fuzzers/execution/guarded_call.hpp"
#include "fuzzers/verdict.hpp"
#include "oracles/compare.hpp"

namespace shapefuzz {

// Checks that need the kernel to run again cost as much as another case, so a search samples them.
enum class Checks : std::uint8_t { single_run, all };

class Examiner {
 public:
  Examiner(const Contract& contract, Watch& watch) : contract_(contract), call_(contract, watch) {}

  // The contract must admit the case.
  Verdict examine(const RegisteredTarget& target, const Case& c, Checks checks);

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
    const Answer& answer;
  };

  Run run(const Trial& trial, std::uint16_t poison);
  void judge_ending(const CallEnding& ending, const Ruling& ruling, const char* speaker,
                    Verdict& verdict) const;
  Failure explain(const Trial& trial, const Run& wrong, std::uint16_t poison);
  FailureKind rank_wrong_values(const Trial& trial);

  const Contract& contract_;
  GuardedCall call_;
};

}  // namespace shapefuzz
