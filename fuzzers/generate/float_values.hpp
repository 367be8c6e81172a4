// The distributions, for floats.
#pragma once

#include "fuzzers/generate/values.hpp"

namespace shapefuzz {

void draw_floats(Choices& choose, Tensor& tensor, Distribution distribution,
                 const ValueLimits& limits, const Domain& domain);

}  // namespace shapefuzz
