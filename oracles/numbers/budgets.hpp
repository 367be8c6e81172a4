// Gives each function its budget, which is the error that a library's version of it may make.
// docs/oracles.md lists them. The usual cases of `exp` and of a quotient are inline here, so that
// the fast softmax can vectorise them.
#pragma once

#include <algorithm>
#include <cmath>

#include <shapefuzz/real.hpp>

#include "oracles/numbers/arithmetic.hpp"

namespace shapefuzz {

struct Budget {
  // A relative error, in units of twice the roundoff.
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

// Returns a function's result `value` with its bound. The bound is `inherited`, the error that
// comes from the argument, plus the function's own budget.
inline Real spend(double value, double inherited, Budget budget) {
  const double relative =
      std::max(2 * budget.ulps * arithmetic().roundoff, arithmetic().approximation);
  const double floor = budget.floor == 0 ? 0
                                         : std::max(budget.floor * arithmetic().roundoff,
                                                    arithmetic().approximation);
  return Real::within(value, inherited +
                                 std::max(relative * (std::fabs(value) + inherited), floor) +
                                 2 * arithmetic().step_roundoff * (std::fabs(value) + inherited) +
                                 arithmetic().underflow);
}

// The exponential overflows a double just below 710.
inline constexpr double max_exp_argument = 700;

// Whether `usual_exp` applies: x is finite, its bound is below 1, and exp(x) fits a double.
inline bool has_usual_exp(Estimate x) {
  return std::isfinite(x.value) && x.bound < 1 && x.value + x.bound <= max_exp_argument;
}
// Bounds `value`, the exponential of x, without evaluating both ends of x's interval. For a bound b
// below 1, e^b - 1 is at most b (1 + b).
inline Real usual_exp(Estimate x, double value) {
  return spend(value, value * x.bound * (1 + x.bound), exp_budget);
}

// Divides finite numbers, where the divisor cannot be zero.
inline Real usual_quotient(Estimate a, Estimate b) {
  const double quotient = a.value / b.value;
  const double inherited =
      (a.bound + std::fabs(quotient) * b.bound) / (std::fabs(b.value) - b.bound);
  // A kernel may multiply by 1 / b, which is rounded too, and may underflow.
  return spend(quotient, inherited + std::fabs(a.value) * arithmetic().underflow, {1});
}

}  // namespace shapefuzz
