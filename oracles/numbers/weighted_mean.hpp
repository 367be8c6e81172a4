// Tightens the error bound of Attention's outputs. An output is a mean of a column of V, weighted
// by the softmax of a row of scores. Large scores give each weight a wide bound, and so the output
// too. But a kernel's weights still add up to about 1, so a mean of values from 2 to 3 must be
// about 2 to 3, whatever the weights are.
#pragma once

#include <optional>
#include <span>

#include <shapefuzz/real.hpp>

namespace shapefuzz {

// Returns the drift: how far the sum of a right kernel's weights may be from 1. `weights` is the
// softmax of `scores`. Returns nothing if the weights' own bounds are tight enough.
std::optional<double> drift_of_weights(std::span<const Real> weights, std::span<const Real> scores);

// Returns `output` with its interval cut to the range of the values that it averages, plus a margin
// for `drift`. The value for weights[i] is column[i * step]. A value whose weight is nearly 0 only
// adds to the margin. If `drift` is 1 or more, `output` is returned unchanged.
Real between_values(const Real& output, std::span<const Real> weights, double drift,
                    const Real* column, std::int64_t step);

}  // namespace shapefuzz
