// Widens a rule, so that it contains more cases.
#pragma once

#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

// Widens the rule to contain one more case, whose feature values are `values`. It takes the
// alternative in which the case breaks the fewest clauses, and moves or drops those clauses.
Rule widened_to_hold(Rule rule, const std::vector<Feature>& features,
                     std::span<const int64_t> values);

// Moves the rule's thresholds outwards by a factor of 2, so that "n > 100" becomes "n >= 50". A
// learnt threshold lies near the furthest failing sample, and the next run may draw a failure a
// little beyond it. With `is_exact`, only thresholds on real values move, since the others were
// tested from both sides.
Rule with_margins(Rule rule, const std::vector<Feature>& features, bool is_exact);

}  // namespace shapefuzz
