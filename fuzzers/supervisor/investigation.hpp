// From one failing case to a finding: reproduce it, shrink it, confirm it, and map its region.
#pragma once

#include "fuzzers/regions/survey.hpp"
#include "fuzzers/supervisor/prober.hpp"

namespace shapefuzz {

struct Lead {
  Case c;
  Verdict verdict;
  // What made the case, if a search did.
  Recording choices;
  // The cases that the process had run just before.
  std::vector<Case> history;
  // Cases that shrinking must keep away from, since they fail for a cause already found.
  std::function<bool(const Case&)> is_taken = [](const Case&) { return false; };
  // An earlier run's finding that this failure seems to be. It is checked, and not worked out
  // again.
  const Finding* known = nullptr;
};

struct Conclusion {
  Finding finding;
  Survey survey;
  bool is_fatal = false;
  // Other failures that were seen on the way.
  std::vector<Lead> side_leads;
  // Whether the smallest case is wrong by so little that rounding could be the cause.
  bool is_slight = false;

  // Whether a survey can learn anything by running single cases.
  bool is_repeatable() const {
    return finding.failed_replays > 0 && finding.smallest.earlier.empty();
  }
  // Runs cases, and tells this failure from others. It borrows both.
  Observe observer(Prober& prober);
  // Gives the finding the survey's rule, if that is worth stating.
  void state_rule();
};

// Whether each case that fails in this way takes a long wait.
bool is_slow_to_show(const Failure& failure);

Conclusion investigate(Prober& prober, const Lead& lead);

}  // namespace shapefuzz
