// Bounds the steps of a normalisation so as to admit the usual algorithms: two passes, a running
// mean, partial statistics that are merged, and a scale and shift folded into `x * a + b`.
// operators/normalization.hpp puts the steps together.
#pragma once

#include <cstdint>

#include <shapefuzz/real.hpp>

namespace shapefuzz {

// Whether a kernel may overflow as it merges partial statistics. Merging squares a mean, and
// multiplies by counts before it divides. `squares` is the sum of squared distances from the mean.
bool merging_may_overflow(const Real& mean, const Real& squares, std::int64_t count);

// Returns `squares / count`, where many of the squares may be zero.
Real mean_square(const Real& squares, std::int64_t count);

// Returns `1 / sqrt(variance + epsilon)`, for the variance of `count` numbers about `mean`. The
// result can be bounded even if the variance's interval reaches below zero, since a kernel's
// variance does not.
Real inverse_deviation(const Real& variance, double epsilon, const Real& mean, std::int64_t count);

// The operands of `(x - mean) * inverse_deviation * scale`.
struct ScaledOperands {
  const Real& x;
  const Real& mean;
  const Real& inverse_deviation;
  const Real& scale;
};

// Returns `scaled + bias`, where `scaled` is the product above. A kernel may multiply its operands
// in any order, and may fold all but x into two numbers, to compute `x * a + b`.
Real add_folded_bias(const Real& scaled, const Real& bias, const ScaledOperands& operands);

}  // namespace shapefuzz
