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
};

struct Conclusion {
  Finding finding;
  Survey survey;
  bool is_fatal = false;
};

Conclusion investigate(Prober& prober, const Lead& lead);

}  // namespace shapefuzz
