// Finds a short rule that tells failing cases from passing ones.
#pragma once

#include "fuzzers/regions/candidates.hpp"

namespace shapefuzz {

// Returns the rule that best explains which samples fail. The first sample must fail, and the
// rule's first alternative always contains it.
Rule learn_rule(const std::vector<Feature>& features, std::span<const Sample> samples);

// Whether a sample satisfies the rule. `values` are in the order of `features`, which must include
// every feature that the rule mentions.
bool is_inside(const Rule& rule, const std::vector<Feature>& features,
               std::span<const int64_t> values);

}  // namespace shapefuzz
