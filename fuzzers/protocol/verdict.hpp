// Defines the result of running one case.
#pragma once

#include <string>

#include "core/finding/finding.hpp"
#include "core/finding/tally.hpp"
#include "oracles/framework/expected.hpp"

namespace shapefuzz {

enum class Outcome : std::uint8_t {
  passed,
  failed,
  unsupported,  // The target declined it.
  undecided,    // It ran safely, but no element has a bound.
  discarded,    // The target does not promise to handle it, so it was not run.
};

struct Verdict {
  Outcome outcome = Outcome::passed;
  Failure failure;
  // Whether the failure ended the process.
  bool was_fatal = false;
  // Why the case is unsupported or discarded.
  std::string note;
  CaseClass case_class = CaseClass::defined;
  bool is_empty = false;
  // The numbers of output elements that had a bound, and that had none.
  int64_t decided = 0;
  int64_t undecided = 0;
  // See Differences::evidence. An empty case has none.
  int64_t evidence = 0;
  // For a stretched case with a wrong output: the least size that has the first wrong element.
  int64_t first_failing_size = 0;

  bool has_run() const { return outcome != Outcome::unsupported && outcome != Outcome::discarded; }
  bool has_failed() const { return outcome == Outcome::failed; }
};

// Adds the verdict to a target's counts.
void count(const Verdict& verdict, Tally& tally);

}  // namespace shapefuzz
