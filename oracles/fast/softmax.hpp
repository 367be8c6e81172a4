// The fast path of Softmax and LogSoftmax.
#pragma once

#include <span>

#include "oracles/framework/tabulate.hpp"

namespace shapefuzz {

enum class SoftmaxKind : std::uint8_t { shares, logarithms };

using PlainSoftmax = Buffer<Real> (*)(std::span<const Real> line);

// Takes the softmax, or its logarithm, along one axis of a float tensor. Unusual lines, such as
// those that hold NaN, are handed to `plain`.
Expected fast_softmax(const Tensor& x, int axis, SoftmaxKind kind, PlainSoftmax plain);

}  // namespace shapefuzz
