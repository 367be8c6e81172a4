// Finds a short rule that tells failing cases from passing ones.
#pragma once

#include "fuzzers/regions/candidates.hpp"

namespace shapefuzz {

// The first sample must fail, and the rule's first alternative holds it.
Rule learn_rule(const std::vector<Trait>& traits, std::span<const Sample> samples);

bool is_inside(std::span<const Clause> clauses, const std::vector<Trait>& traits,
               std::span<const int64_t> values);
bool is_inside(const Rule& rule, const std::vector<Trait>& traits, std::span<const int64_t> values);

}  // namespace shapefuzz
