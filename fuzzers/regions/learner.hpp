// Finds a short rule that tells failing cases from passing ones.
#pragma once

#include "fuzzers/regions/candidates.hpp"

namespace shapefuzz {

// The first sample must fail, and the rule's first alternative holds it.
Rule learn_rule(const std::vector<Feature>& features, std::span<const Sample> samples);

// `values` are a sample's, in the order of the features.
bool is_inside(const Rule& rule, const std::vector<Feature>& features,
               std::span<const int64_t> values);

}  // namespace shapefuzz
