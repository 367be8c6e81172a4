// What each function may lose, as docs/oracles.md explains. It is inline, with the usual cases of
// two operations, for the references that spend most of their time in them.
#pragma once

#include <algorithm>
#include <cmath>

#include <shapefuzz/real.hpp>

#include "oracles/numbers/arithmetic.hpp"

namespace shapefuzz {

struct Budget {
  double ulps = 0;
  // An absolute error that is always allowed, in units of roundoff.
  double floor = 0;
};

inline constexpr Budget root_budget = {2};
inline constexpr Budget exp_budget = {4};
inline constexpr Budget log_budget = {8};
inline constexpr Budget wave_budget = {4, 4};
inline constexpr Budget saturating_budget = {8, 16};
inline constexpr Budget softplus_budget = {16, 16};

inline Real spend(double value, double inherited, Budget budget) {
  const double relative = std::max(2 * budget.ulps * arithmetic.roundoff, arithmetic.approximation);
  const double floor = budget.floor == 0
                           ? 0
                           : std::max(budget.floor * arithmetic.roundoff, arithmetic.approximation);
  return Real::within(value, inherited +
                                 std::max(relative * (std::fabs(value) + inherited), floor) +
                                 2 * arithmetic.step_roundoff * (std::fabs(value) + inherited) +
                                 arithmetic.underflow);
}

inline bool has_usual_exp(Estimate x) {
  return std::isfinite(x.value) && x.bound < 1 && x.value + x.bound <= 700;
}
// `value` is the exponential of x's. This spares evaluating both ends of the interval.
inline Real usual_exp(Estimate x, double value) {
  return spend(value, value * x.bound * (1 + x.bound), exp_budget);
}

// Where all is finite, and the divisor cannot be zero.
inline Real usual_quotient(Estimate a, Estimate b) {
  const double quotient = a.value / b.value;
  const double inherited =
      (a.bound + std::fabs(quotient) * b.bound) / (std::fabs(b.value) - b.bound);
  // A kernel may multiply by 1 / b, which is rounded too, and may underflow.
  return spend(quotient, inherited + std::fabs(a.value) * arithmetic.underflow, {1});
}

}  // namespace shapefuzz
