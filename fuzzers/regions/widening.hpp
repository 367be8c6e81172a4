// Makes a rule hold more cases.
#pragma once

#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

// The nearest rule that also holds a case, whose values are in the order of the features.
Rule widened_to_hold(Rule rule, const std::vector<Feature>& features,
                     std::span<const int64_t> values);

// A threshold that was learnt from samples lies at the furthest of them, and the next run may draw
// one a little further. This moves such thresholds out by a factor of 2. With `is_exact`, those on
// sizes stay, since they were tried from both sides.
Rule with_margins(Rule rule, const std::vector<Feature>& features, bool is_exact);

}  // namespace shapefuzz
