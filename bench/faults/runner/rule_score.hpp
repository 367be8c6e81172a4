// How often a finding's rule foretells whether a fresh case fails.
#pragma once

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz::bench {

struct RuleScore {
  RuleCheck counts;
  // On the data that the generator gave, with no other tried.
  int right_at_first = 0;
  // Some of the cases that it was wrong about.
  std::vector<Case> mistakes;

  int cases() const { return counts.inside + counts.outside; }
  int right() const { return counts.failing_inside + counts.outside - counts.failing_outside; }
};

RuleScore score_rule(const WorkerConfig& config, const Target& target, const Rule& rule,
                     std::uint64_t seed, int cases);

}  // namespace shapefuzz::bench
