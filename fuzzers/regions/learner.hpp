// Finds a short rule that tells failing cases from passing ones.
#pragma once

#include <vector>

#include "fuzzers/regions/traits.hpp"

namespace shapefuzz {

struct Sample {
  std::vector<int64_t> traits;
  bool fails = false;
};

Sample sample_of(const std::vector<Trait>& traits, const Case& c, bool fails);

// The rule always holds the first sample, which must be a failing one.
Rule learn_rule(const std::vector<Trait>& traits, const std::vector<Sample>& samples);

struct RuleScore {
  int inside = 0;
  int failing_inside = 0;
  int outside = 0;
  int failing_outside = 0;

  // Some passing cases inside are to be expected: a wrong kernel is right on zeros, say.
  bool is_good() const;
};

RuleScore score_rule(const Rule& rule, const std::vector<Trait>& traits,
                     std::span<const Sample> samples);

}  // namespace shapefuzz
