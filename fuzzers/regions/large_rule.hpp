// Finds the rule of a failure that needs a large case, such as "rows * cols > 2^31". Those cases
// are too slow to learn from, so the rule is guessed from the shrunk case, and checked on two more.
#pragma once

#include "fuzzers/regions/region_mapper.hpp"

namespace shapefuzz {

struct CheckedRule {
  Rule rule;
  RuleCheck check;
};

// Returns the rule that a case is at least as large as this one, in the same way.
Rule rule_from_size(const Contract& contract, const std::vector<Feature>& features, const Case& c);

CheckedRule find_large_rule(const Contract& contract, const std::vector<Feature>& features,
                            const Case& smallest, const Observe& observe);

}  // namespace shapefuzz
