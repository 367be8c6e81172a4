// Computes Softmax and LogSoftmax in vectorised loops. A line is the elements along the axis, at
// one index of the other axes.
#pragma once

#include <span>

#include "oracles/framework/tabulate.hpp"

namespace shapefuzz {

// Chooses Softmax, whose outputs are each element's share of its line's sum, or LogSoftmax.
enum class SoftmaxKind : std::uint8_t { shares, logarithms };

// The operator's own formula for one line.
using PlainSoftmax = Buffer<Real> (*)(std::span<const Real> line);

// Takes the softmax, or its logarithm, along one axis of a float tensor. Unusual lines, such as
// those that hold NaN, are handed to `plain`.
Expected fast_softmax(const Tensor& x, int axis, SoftmaxKind kind, PlainSoftmax plain);

}  // namespace shapefuzz
