// Bounds a normalisation's variance, its inverse square root, and the final scale and shift.

#include "oracles/numbers/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "oracles/numbers/allowances.hpp"

namespace shapefuzz {
namespace {

double finite_size(const Real& x) { return std::isfinite(x.value()) ? std::fabs(x.value()) : 0; }

}  // namespace

bool merging_may_overflow(const Real& mean, const Real& squares, std::int64_t count) {
  // Two partial means may differ by twice the mean, and that difference is squared.
  const double widest =
      4 * (mean.value() * mean.value() + squares.value() * static_cast<double>(count));
  return widest > std::max(arithmetic().largest, format_of(DType::f32).largest);
}

Real mean_square(const Real& squares, std::int64_t count) {
  // A running mean rounds at every step. Once that may put it off by a quarter whatever the data,
  // no right kernel keeps one, and zeros cost nothing.
  constexpr double max_running_error = 0.25;
  const auto terms = static_cast<double>(count);
  if (terms * arithmetic().roundoff < max_running_error) return mean(squares, count);
  return squares / terms + Real::within(0, terms * arithmetic().underflow);
}

Real inverse_deviation(const Real& variance, double epsilon, const Real& mean, std::int64_t count) {
  const Real total = variance + epsilon;
  if (!std::isfinite(total.value()) || total.bound() <= total.value() / 2) return rsqrt(total);
  // The mean of squares less the square of the mean is sound in double, but can fall this far
  // below zero.
  const double least = -0x1p-52 * static_cast<double>(count) * (mean.value() * mean.value());
  const double lowest = std::max(total.value() - total.bound(), least + epsilon / 2);
  if (std::isinf(total.bound()) || lowest <= arithmetic().underflow) return Real::undecided();
  // An inverse this uncertain has no useful slope.
  reference_state.is_in_doubt |= total.is_traced();
  const double value = 1 / std::sqrt(total.value());
  const Real highest = rsqrt(Real::within(lowest, 0));
  return Real::within(value, std::max(value, highest.value() + highest.bound() - value));
}

Real add_folded_bias(const Real& scaled, const Real& bias, const ScaledOperands& operands) {
  const double inverse = operands.inverse_deviation.value();
  if (std::isnan(inverse)) return operands.inverse_deviation;
  const double scale = std::fabs(operands.scale.value());
  const double centring = finite_size(operands.x) + finite_size(operands.mean);
  // Some order of multiplying overflows if the product of the large operands does.
  const double widest = std::max(centring, 1.0) * std::max(inverse, 1.0) * std::max(scale, 1.0);
  if (widest > arithmetic().largest) return Real::undecided();

  if (!std::isfinite(scaled.value())) {
    // The folded factor may underflow to zero, and an infinity times that is NaN.
    const bool may_meet_zero = !(inverse * scale > arithmetic().underflow);
    return undecided_if(may_meet_zero && inverse != 0, scaled + bias);
  }
  // Either folded number may underflow, and the bias is rounded once more.
  const double folding = arithmetic().underflow * (centring + inverse) +
                         arithmetic().roundoff * std::fabs(bias.value());
  return after_several_steps(scaled + bias + Real::within(0, folding));
}

}  // namespace shapefuzz
