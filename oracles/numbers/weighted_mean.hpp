// A second bound on Attention's outputs, for rows whose scores are so large that each weight is
// uncertain. The weights still add up to 1, so an output lies among the values that it averages.
#pragma once

#include <optional>
#include <span>

#include <shapefuzz/real.hpp>

namespace shapefuzz {

// Returns how far from 1 a kernel's weights may add up, given the scores that they are the softmax
// of. It returns nothing if the weights are certain enough to need no second bound.
std::optional<double> drift_of_weights(std::span<const Real> weights, std::span<const Real> scores);

// Narrows `output` to lie between the least and the greatest of the values that have any weight.
// `column` has one value for each weight, `step` apart.
Real between_values(const Real& output, std::span<const Real> weights, double drift,
                    const Real* column, std::int64_t step);

}  // namespace shapefuzz
