// Implements the operations of Real that are not inline: division, comparison and the functions.

#include <shapefuzz/real.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "core/tensor/dtypes.hpp"
#include "oracles/numbers/allowances.hpp"
#include "oracles/numbers/budgets.hpp"
#include "oracles/numbers/tape.hpp"

namespace shapefuzz {

Arithmetic ArithmeticScope::current_;
ReferenceState reference_state;

namespace {

// Applies a monotonic function, and charges its budget if the result is finite.
template <class Function>
Real monotonic(Function function, const Real& x, Budget budget) {
  const double value = function(x.value());
  const double inherited = spread(function, x, value);
  return std::isfinite(value) ? spend(value, inherited, budget) : Real::within(value, inherited);
}

// Returns `function(x)`. If x is traced, it also records `slope(x, result)`. A kernel may take the
// slope from a result that it has saved in its tensors' type.
template <class Function, class Slope>
Real with_slope(const Real& x, const Function& function, const Slope& slope) {
  if (!x.is_traced()) return function(x);
  const Real constant = Tape::untraced(x);
  const Real result = function(constant);
  return Tape::step(result, x, slope(constant, stored(result)));
}

template <class Function, class Slope>
Real monotonic(const Real& x, Function function, Budget budget, const Slope& slope) {
  return with_slope(
      x, [&](const Real& plain) { return monotonic(function, plain, budget); }, slope);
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
  if (a.is_traced() || b.is_traced()) {
    const Real divisor = Tape::untraced(b);
    const Real quotient = Tape::untraced(a) / divisor;
    return Tape::step(quotient, a, 1 / divisor, b, -stored(quotient) / divisor);
  }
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
  return quotient.with_bound(quotient.bound() + terms * arithmetic().underflow);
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

// Records a comparison in `reference_state`, and whether rounding could change its answer. Returns
// 0, unless `a` is to count as below (-1) or above (1) an equal `b`.
int Real::compare(const Real& a, const Real& b) {
  const double slack = a.bound() + b.bound();
  reference_state.has_chosen |= slack > 0;
  if (std::isinf(slack) || (slack > 0 && std::fabs(a.value_ - b.value_) <= slack))
    reference_state.is_in_doubt = true;
  if (a.value_ != b.value_ || a.node_ == b.node_ || std::isinf(a.value_)) return 0;
  // A tie with a constant is a kink, so the reference is run with the number on each side of it. A
  // tie among traced numbers can be broken in too many ways for that.
  if (a.is_traced() && b.is_traced()) reference_state.is_in_doubt = true;
  reference_state.has_taken_value = true;
  return a.is_traced() ? reference_state.lean : -reference_state.lean;
}

bool Real::are_equal(const Real& a, const Real& b) {
  const double slack = a.bound() + b.bound();
  if (reference_state.is_check && std::isfinite(slack))
    return a.value_ == b.value_ || std::fabs(a.value_ - b.value_) <= slack;
  return compare(a, b) == 0 && a.value_ == b.value_;
}

Real floor(const Real& x) {
  return stepwise([](double v) { return std::floor(v); }, x);
}
Real ceil(const Real& x) {
  return stepwise([](double v) { return std::ceil(v); }, x);
}
Real round(const Real& x) {
  return stepwise([](double v) { return std::nearbyint(v); }, x);
}

Real rounded(const Real& x, DType dtype) {
  const auto nearest = [dtype](double v) {
    if (is_float(dtype)) return round_to(dtype, saturated(dtype, v));
    return std::clamp(std::nearbyint(v), static_cast<double>(range_of(dtype).low),
                      static_cast<double>(range_of(dtype).high));
  };
  return stepwise(nearest, x).standing_for(x);
}

Real maybe_rounded(const Real& x, DType dtype) {
  if (!is_float(dtype)) fail("maybe_rounded takes a float type, and not {}", name_of(dtype));
  const Real exact = rounded(x, dtype);
  const double apart = exact.value() == x.value() ? 0 : std::fabs(exact.value() - x.value());
  return std::isnan(x.value()) ? x : x.with_bound(std::max(x.bound(), apart + exact.bound()));
}

Real sqrt(const Real& x) {
  // A sum of squares cannot be negative in a kernel, even if its bound reaches below zero.
  const double lowest = x.value() >= 0 ? 0 : -INFINITY;
  return monotonic(
      x, [lowest](double v) { return std::sqrt(std::max(v, lowest)); }, root_budget,
      [](const Real&, const Real& y) { return 0.5 / y; });
}

Real rsqrt(const Real& x) { return 1 / sqrt(x); }

Real exp(const Real& x) {
  if (x.is_traced())
    return with_slope(
        x, [](const Real& v) { return exp(v); }, [](const Real&, const Real& y) { return y; });
  const double bound = x.bound();
  if (has_usual_exp({x.value(), bound})) return usual_exp({x.value(), bound}, std::exp(x.value()));
  if (std::isfinite(x.value()) && x.value() + bound > max_exp_argument)
    return past_overflow(x.value() - bound > std::log(arithmetic().largest) + 1, 1);
  return monotonic([](double v) { return std::exp(v); }, x, exp_budget);
}

Real expm1(const Real& x) {
  if (x.value() > 1) return exp(x) - 1;
  return monotonic(
      x, [](double v) { return std::expm1(v); }, exp_budget,
      [](const Real&, const Real& y) { return y + 1; });
}

Real log(const Real& x) {
  return monotonic(
      x, [](double v) { return std::log(v); }, logarithm_budget(),
      [](const Real& v, const Real&) { return 1 / v; });
}

Real log1p(const Real& x) {
  return monotonic(
      x, [](double v) { return std::log1p(v); }, logarithm_budget(),
      [](const Real& v, const Real&) { return 1 / (1 + v); });
}

Real pow(const Real& base, const Real& exponent) {
  if (base.is_traced() || exponent.is_traced()) {
    const Real x = Tape::untraced(base);
    const Real n = Tape::untraced(exponent);
    const Real y = pow(x, n);
    return Tape::step(y, base, n * pow(x, n - 1), exponent, stored(y) * log(x));
  }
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
  if (x.is_traced()) return Tape::step(sin(Tape::untraced(x)), x, cos(Tape::untraced(x)));
  return std::isfinite(x.value()) ? spend(std::sin(x.value()), x.bound(), wave_budget)
                                  : Real::within(NAN, x.bound());
}
Real cos(const Real& x) {
  if (x.is_traced()) return Tape::step(cos(Tape::untraced(x)), x, -sin(Tape::untraced(x)));
  return std::isfinite(x.value()) ? spend(std::cos(x.value()), x.bound(), wave_budget)
                                  : Real::within(NAN, x.bound());
}

Real tanh(const Real& x) {
  return monotonic(
      x, [](double v) { return std::tanh(v); }, saturating_budget,
      [](const Real&, const Real& y) { return 1 - y * y; });
}

Real erf(const Real& x) {
  return monotonic(
      x, [](double v) { return std::erf(v); }, saturating_budget,
      [](const Real& v, const Real&) { return 2 * std::numbers::inv_sqrtpi * exp(-v * v); });
}

Real sigmoid(const Real& x) {
  return monotonic(
      x, [](double v) { return 1 / (1 + std::exp(-v)); }, saturating_budget,
      [](const Real&, const Real& y) { return y * (1 - y); });
}

Real softplus(const Real& x) {
  return monotonic(
      x, [](double v) { return std::max(v, 0.0) + std::log1p(std::exp(-std::fabs(v))); },
      softplus_budget, [](const Real& v, const Real&) { return sigmoid(v); });
}

}  // namespace shapefuzz
