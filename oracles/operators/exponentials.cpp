#include "oracles/operators/exponentials.hpp"

#include <algorithm>

#include "oracles/arithmetic.hpp"

namespace shapefuzz {
namespace {

// This far below the maximum, the exponential is 0 in every type, even if the difference overflows.
constexpr double negligible = -1000;

double coarsest_roundoff() {
  return std::max({arithmetic.roundoff, arithmetic.storage_roundoff, arithmetic.approximation});
}

}  // namespace

// A kernel may scale both by log2(e) first, to use exp2.
[[gnu::always_inline]] inline Real Exponentials::shifted(std::size_t i) const {
  return stored(difference_of_scaled(line_[i], highest_));
}

void Exponentials::take(std::span<const Real> line) {
  line_ = line;
  Real highest = -INFINITY;
  double widest = 0;
  for (const Real& x : line) {
    highest = max(highest, x);
    widest = std::max(widest, (std::isfinite(x.value()) ? std::fabs(x.value()) : 0) + x.bound());
  }
  highest_ = Real::within(highest.value(), 0);
  highest_bound_ = highest.bound();

  // What a maximum less itself may come to, where only one of the two was rounded once scaled. In
  // an online algorithm, any element may be the maximum so far.
  const double residue = 4 * arithmetic.roundoff * widest;
  const double largest =
      arithmetic.storage_roundoff > 0 ? arithmetic.storage_largest : arithmetic.largest;
  is_in_range_ = residue < 8 && std::exp(residue) * static_cast<double>(line.size()) < largest;

  powers_.resize(line.size());
  Real sum;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const double at_most = line[i].value() + line[i].bound() - highest.value() + highest_bound_;
    const Real exponent = at_most < negligible ? Real::within(-INFINITY, 0) : shifted(i);
    const Estimate estimate = {exponent.value(), exponent.bound()};
    const Real power = stored(has_usual_exp(estimate) ? usual_exp(estimate) : exp(Real(exponent)));
    powers_[i] = power;
    sum += power;
  }
  sum_ = is_in_range_ ? stored(sum) : Real::undecided();
  usual_sum_.reset();
  if (std::isfinite(highest_.value()) && sum_.bound() < sum_.value() / 2)
    usual_sum_ = {sum_.value(), sum_.bound()};
  log_of_shifted_sum_.reset();
  exact_sum_ = sum_.value();
  if (std::isinf(sum_.bound())) {
    exact_sum_ = 0;
    for (const Real& x : line) exact_sum_ += std::exp(x.value() - highest.value());
  }
}

// The formula gives it no share, and subtracting the maximum gives NaN.
bool Exponentials::is_below_an_infinity(std::size_t i) const {
  return highest_.value() == INFINITY && line_[i].value() < INFINITY;
}

const Real& Exponentials::log_of_shifted_sum() const {
  if (!log_of_shifted_sum_) log_of_shifted_sum_ = stored(log(sum_));
  return *log_of_shifted_sum_;
}

Real Exponentials::softmax_of_unusual_line(std::size_t i) const {
  if (is_below_an_infinity(i)) return Real::undecided();
  if (std::isfinite(highest_.value())) return softmax_of_uncertain_line(i);
  return stored(powers_[i] / sum_);
}

// However far off the line is, no share is above its ratio to the largest, or above 1.
Real Exponentials::softmax_of_uncertain_line(std::size_t i) const {
  if (!is_in_range_) return Real::undecided();
  const double value = std::exp(line_[i].value() - highest_.value()) / exact_sum_;
  const Real top = Real::within(highest_.value(), highest_bound_);
  const Real ratio = stored(difference_of_scaled(line_[i], top));
  const double exponent = std::isinf(ratio.bound()) ? 0 : ratio.value() + ratio.bound();
  const double at_most = std::exp(std::min(exponent, 0.0)) * (1 + 32 * coarsest_roundoff());
  const double underflow = 4 * (arithmetic.underflow + arithmetic.storage_underflow);
  return Real::within(value, std::max(value, at_most - value) + underflow);
}

Real Exponentials::log_softmax(std::size_t i) const {
  if (is_below_an_infinity(i)) return Real::undecided();
  const Real& logarithm = log_of_shifted_sum();
  // A kernel may subtract the logarithm of the whole sum instead, having rounded that.
  const double whole =
      std::isfinite(logarithm.value()) ? std::fabs(highest_.value() + logarithm.value()) : 0;
  return after_several_steps(shifted(i) - logarithm +
                             Real::within(0, arithmetic.storage_roundoff * whole));
}

Real Exponentials::log_of_sum() const {
  if (!std::isfinite(highest_.value())) return highest_;
  const Real& logarithm = log_of_shifted_sum();
  // A kernel may keep a running result, and round that for each element.
  const Real result = highest_ + logarithm;
  const double size = std::fabs(highest_.value()) + logarithm.value();
  return Real::within(result.value(), result.bound() + static_cast<double>(line_.size() - 1) *
                                                           arithmetic.roundoff * size);
}

}  // namespace shapefuzz
