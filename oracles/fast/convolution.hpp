// The fast path of Conv's sums.
#pragma once

#include <optional>

#include "oracles/framework/values.hpp"
#include "oracles/framework/windows.hpp"

namespace shapefuzz {

// Returns Conv's output before its bias, bit for bit as the plain loops give it. It returns nothing
// where they are as fast.
std::optional<Values<Real>> fast_convolution(const Values<Real>& x, const Values<Real>& w,
                                             const Windows& windows, int64_t groups);

}  // namespace shapefuzz
