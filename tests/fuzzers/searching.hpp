// Runs generated cases on a kernel that this program declares.
#pragma once

#include "core/formats/case_file.hpp"
#include "fuzzers/execution/in_process.hpp"
#include "fuzzers/generate/generate.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {

struct Searched {
  // The first failure as "kind: message", or "".
  std::string failure;
  std::string failing_case;
  int64_t decided = 0;
  int64_t undecided = 0;
};

// The same cases on every run.
inline Searched search_here(const std::string& kernel, int cases,
                            Checks checks = Checks::single_run) {
  Searched searched;
  Random random(1);
  for (int sample = 0; sample < cases; ++sample) {
    const std::optional<Case> c =
        random_case(contract_of(kernel), random, int64_t{8} << sample % 6);
    if (!c) continue;
    const Verdict verdict = run_case_here(kernel, *c, checks);
    if (verdict.has_failed()) {
      searched.failure =
          fmt::format("{}: {}", name_of(verdict.failure.kind), verdict.failure.message);
      searched.failing_case = case_text(*c);
      break;
    }
    searched.decided += verdict.decided;
    searched.undecided += verdict.undecided;
  }
  return searched;
}

}  // namespace shapefuzz
