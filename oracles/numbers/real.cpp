// Implements the operations of Real that are not inline: division, comparison and the functions.

#include <shapefuzz/real.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "oracles/numbers/budgets.hpp"

namespace shapefuzz {

Arithmetic ArithmeticScope::current_;
ReferenceState reference_state;

namespace {

// Returns how far a monotonic function moves over the operand's interval. Unbounded if that crosses
// a pole or the edge of the function's domain.
template <class Function>
double spread(Function function, const Real& x, double value) {
  const double bound = x.bound();
  if (bound == 0 || (!std::isfinite(x.value()) && std::isfinite(bound))) return 0;
  const double below = function(x.value() - bound);
  const double above = function(x.value() + bound);
  if (std::isinf(bound) || std::isnan(below) != std::isnan(above)) return Real::unbounded;
  if (std::isnan(below)) return std::isnan(value) ? 0 : Real::unbounded;
  return below == above ? 0 : std::max(std::fabs(below - value), std::fabs(above - value));
}

// Applies a monotonic function, and charges its budget if the result is finite.
template <class Function>
Real monotonic(Function function, const Real& x, Budget budget) {
  const double value = function(x.value());
  const double inherited = spread(function, x, value);
  return std::isfinite(value) ? spend(value, inherited, budget) : Real::within(value, inherited);
}

// Applies a step function such as floor, which adds no error of its own.
template <class Function>
Real exact_step(Function function, const Real& x) {
  const double value = function(x.value());
  return Real::within(value, spread(function, x, value));
}

// Returns the budget of log. An approximate logarithm also gets an absolute error, since it is not
// exact near x = 1, where the logarithm is 0.
Budget logarithm_budget() { return {log_budget.ulps, arithmetic().approximation > 0 ? 1.0 : 0.0}; }

// Returns a result that is too large for a double. It is undecided unless `is_certain` says that
// every kernel overflows too.
Real past_overflow(bool is_certain, double sign) {
  return is_certain ? Real::overflowed(sign) : Real::undecided();
}

}  // namespace

Real operator/(const Real& a, const Real& b) {
  const double quotient = a.value_ / b.value_;
  const double a_bound = a.bound_when_scaled();
  const double b_bound = b.bound();
  if (std::isinf(a_bound) || std::isinf(b_bound)) return Real::undecided();
  if (std::isnan(a.value_) || std::isnan(b.value_)) return Real::within(quotient, 0);
  // A sum that comes to zero may do so with either sign.
  if (b.may_be_zero() || (b.value_ == 0 && (b.terms_ > 1 || a.may_be_zero())))
    return Real::undecided();
  if (b.value_ == 0 || std::isinf(a.value_))
    return Real::infinite_term(quotient, a, Real::within(1 / b.value_, 0));
  if (std::isinf(b.value_)) return Real::within(quotient, 0);
  if (std::isinf(quotient)) return Real::undecided();

  return usual_quotient({a.value_, a_bound}, {b.value_, b_bound});
}

Real mean(Real sum, std::int64_t count) {
  // A running mean rounds at every step, even one that takes in a zero, and each may underflow.
  sum.terms_ = static_cast<std::int32_t>(std::max<std::int64_t>(sum.terms_, count));
  const auto terms = static_cast<double>(count);
  const Real quotient = sum / terms;
  return Real::within(quotient.value_, quotient.bound() + terms * arithmetic().underflow);
}

// Returns `value`, a product of `a` and `b` with an infinite factor. For a user's reference it also
// records that there was such a product.
Real Real::infinite_term(double value, const Real& a, const Real& b) {
  if (!reference_state.may_regroup) return within(value, 0);
  reference_state.has_infinite_term = true;
  // A kernel may apply the infinity to each term of a sum, and terms of both signs then give NaN.
  const bool is_spread_over_sum =
      (std::isinf(a.value_) && b.terms_ > 1) || (std::isinf(b.value_) && a.terms_ > 1);
  return is_spread_over_sum ? undecided() : within(value, 0);
}

// Returns the value of `x` for a user's reference: the middle or one end of its interval, as
// `reference_state.lean` says.
double Real::leaning_value(const Real& x) {
  const double bound = x.bound();
  // An exact number may be an inexact one that was clamped.
  if (!reference_state.may_regroup || (bound == 0 && !reference_state.has_chosen)) return x.value_;
  if (std::isinf(bound)) {
    reference_state.is_in_doubt = true;
    return x.value_;
  }
  reference_state.has_taken_value = true;
  reference_state.has_chosen = true;
  return x.value_ + reference_state.lean * bound;
}

// Records a comparison in `reference_state`, and whether rounding could change its answer.
void Real::compare(const Real& a, const Real& b) {
  const double slack = a.bound() + b.bound();
  reference_state.has_chosen |= slack > 0;
  if (std::isinf(slack) || (slack > 0 && std::fabs(a.value_ - b.value_) <= slack))
    reference_state.is_in_doubt = true;
}

Real floor(const Real& x) {
  return exact_step([](double v) { return std::floor(v); }, x);
}
Real ceil(const Real& x) {
  return exact_step([](double v) { return std::ceil(v); }, x);
}
Real round(const Real& x) {
  return exact_step([](double v) { return std::nearbyint(v); }, x);
}

Real sqrt(const Real& x) {
  // A sum of squares cannot be negative in a kernel, even if its bound reaches below zero.
  if (x.value() >= 0)
    return monotonic([](double v) { return std::sqrt(std::max(v, 0.0)); }, x, root_budget);
  return monotonic([](double v) { return std::sqrt(v); }, x, root_budget);
}

Real rsqrt(const Real& x) { return 1 / sqrt(x); }

Real exp(const Real& x) {
  const double bound = x.bound();
  if (has_usual_exp({x.value(), bound})) return usual_exp({x.value(), bound}, std::exp(x.value()));
  if (std::isfinite(x.value()) && x.value() + bound > max_exp_argument)
    return past_overflow(x.value() - bound > std::log(arithmetic().largest) + 1, 1);
  return monotonic([](double v) { return std::exp(v); }, x, exp_budget);
}

Real expm1(const Real& x) {
  if (x.value() > 1) return exp(x) - 1;
  return monotonic([](double v) { return std::expm1(v); }, x, exp_budget);
}

Real log(const Real& x) {
  return monotonic([](double v) { return std::log(v); }, x, logarithm_budget());
}
Real log1p(const Real& x) {
  return monotonic([](double v) { return std::log1p(v); }, x, logarithm_budget());
}

Real pow(const Real& base, const Real& exponent) {
  const bool is_whole_exponent =
      exponent.bound() == 0 && exponent.value() == std::trunc(exponent.value());
  if (base.is_undecided() || exponent.is_undecided()) return Real::undecided();
  const double value = std::pow(base.value(), exponent.value());
  if (std::isinf(value) && base.value() != 0 && std::isfinite(base.value()) &&
      std::isfinite(exponent.value())) {
    const double power_of_two = exponent.value() * std::log2(std::fabs(base.value()));
    return past_overflow(
        base.bound() == 0 && exponent.bound() == 0 && power_of_two > DBL_MAX_EXP + 1, value);
  }
  if (base.may_be_zero() && !(is_whole_exponent && exponent.value() > 0)) return Real::undecided();
  if (exponent.bound() > 0 && (base.value() <= 0 || exponent.may_be_zero()))
    return Real::undecided();

  double inherited = 0;
  if (std::isfinite(value)) {
    for (const double x : {base.value() - base.bound(), base.value() + base.bound()}) {
      for (const double y :
           {exponent.value() - exponent.bound(), exponent.value() + exponent.bound()}) {
        inherited = std::max(inherited, std::fabs(std::pow(x, y) - value));
      }
    }
    return spend(value, inherited, exp_budget);
  }
  return Real::within(value, 0);
}

// The slopes of sin and cos are at most 1, so each inherits no more than its argument's bound.
Real sin(const Real& x) {
  return std::isfinite(x.value()) ? spend(std::sin(x.value()), x.bound(), wave_budget)
                                  : Real::within(NAN, x.bound());
}
Real cos(const Real& x) {
  return std::isfinite(x.value()) ? spend(std::cos(x.value()), x.bound(), wave_budget)
                                  : Real::within(NAN, x.bound());
}

Real tanh(const Real& x) {
  return monotonic([](double v) { return std::tanh(v); }, x, saturating_budget);
}
Real erf(const Real& x) {
  return monotonic([](double v) { return std::erf(v); }, x, saturating_budget);
}
Real sigmoid(const Real& x) {
  return monotonic([](double v) { return 1 / (1 + std::exp(-v)); }, x, saturating_budget);
}

Real softplus(const Real& x) {
  return monotonic([](double v) { return std::max(v, 0.0) + std::log1p(std::exp(-std::fabs(v))); },
                   x, softplus_budget);
}

}  // namespace shapefuzz
