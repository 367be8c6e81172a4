// Measures how often a finding's "fails when" rule predicts whether a fresh case fails.
#pragma once

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz::bench {

struct RuleScore {
  RuleCheck counts;
  // The number of right predictions if each case runs only once, on its generated values.
  int right_at_first = 0;
  // The first few cases that the rule predicted wrongly.
  std::vector<Case> mistakes;

  int cases() const { return counts.inside + counts.outside; }
  int right() const { return counts.failing_inside + counts.outside - counts.failing_outside; }
};

// Scores the rule on up to `cases` random cases. A rule on shapes does not claim that all values
// show the fault, so a case that passes inside such a rule is retried with other values.
RuleScore score_rule(const WorkerConfig& config, const Target& target, const Rule& rule,
                     std::uint64_t seed, int cases);

}  // namespace shapefuzz::bench
