// Fills float tensors from each Distribution.
#pragma once

#include "fuzzers/generate/values.hpp"

namespace shapefuzz {

// Fills an allocated tensor from the distribution, and overwrites a few elements with hard values
// such as NaN. The result usually follows the hints in `domain`, and is always within `limits`.
void draw_floats(Choices& choose, Tensor& tensor, Distribution distribution,
                 const ValueLimits& limits, const Domain& domain);

}  // namespace shapefuzz
