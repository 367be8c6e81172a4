// Data on which a fault shows if the case's shapes, types and indices allow it to.
#pragma once

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Whether an input holds plain numbers, and not indices, lengths, a mask or a parameter.
bool is_data(const Contract& contract, const Case& c, int input);

// A fault of shape is hidden by zeros, by equal values, or by a maximum in the wrong place. Between
// them, these many sets of small positive data show it.
inline constexpr int revealing_fills = 4;
Case with_revealing_data(const Contract& contract, Case c, int fill);

// A fault of rounding is hidden by short numbers, and shows on others by chance. These are standard
// normal, so they hold nothing hard. A small case has fewer chances, and so gets more fills.
int normal_fills_for(const Case& c);
Case with_normal_data(const Contract& contract, Case c, int fill);

}  // namespace shapefuzz
