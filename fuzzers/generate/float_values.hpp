// The distributions, for floats.
#pragma once

#include "core/case/values.hpp"

namespace shapefuzz {

void draw_floats(Choices& choose, Tensor& tensor, Distribution distribution,
                 const ValueLimits& limits, const Domain& domain);

}  // namespace shapefuzz
