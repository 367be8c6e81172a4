// Computes Conv's sums faster than the plain loops in operators/conv.cpp do.
#pragma once

#include <optional>

#include "oracles/framework/values.hpp"
#include "oracles/framework/windows.hpp"

namespace shapefuzz {

// Returns Conv's output before its bias is added, bit for bit as the plain loops give it. Returns
// nothing if the batch is empty, or a group has too few output channels to gain any speed.
std::optional<Values<Real>> fast_convolution(const Values<Real>& x, const Values<Real>& w,
                                             const Windows& windows, int64_t groups);

}  // namespace shapefuzz
