// Refills a case with data that does not hide a fault, so that whether the case fails depends only
// on its shapes, types and indices.
#pragma once

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Whether an input holds plain numbers, and not indices, lengths, a mask or a parameter.
bool is_data(const Contract& contract, const Case& c, int input);

// A fault that depends on shape can be hidden by zeros, by equal values, or by where the maximum
// lies. So it is tried on this many sets of "plain data", with values from 1 to 8: random integers,
// a rising ramp, a falling ramp, and other random integers.
inline constexpr int plain_data_sets = 4;
// Returns the case with set number `fill` of plain data. The guard page's side and the CUDA
// schedule also vary with `fill`.
Case with_plain_data(const Contract& contract, Case c, int fill);

// Returns how many sets of normal data to try. A rounding fault is hidden by numbers with few
// digits, and shows on others only by chance. A small case has fewer chances, so it gets more sets.
int normal_fills_for(const Case& c);
// Returns the case with its float data drawn from a standard normal distribution, seeded by `fill`.
Case with_normal_data(const Contract& contract, Case c, int fill);

}  // namespace shapefuzz
