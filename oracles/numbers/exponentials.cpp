#include "oracles/numbers/exponentials.hpp"

#include <algorithm>

namespace shapefuzz {
namespace {

double coarsest_roundoff() {
  return std::max({arithmetic.roundoff, arithmetic.storage_roundoff, arithmetic.approximation});
}

}  // namespace

bool is_sum_in_range(double widest, std::size_t length) {
  // What a maximum less itself may come to, where only one of the two was rounded once scaled. In
  // an online algorithm, any element may be the maximum so far.
  const double residue = 4 * arithmetic.roundoff * widest;
  const double largest =
      arithmetic.storage_roundoff > 0 ? arithmetic.storage_largest : arithmetic.largest;
  const auto terms = static_cast<double>(length);
  // The first test spares an exponential, since e^8 is below 3000.
  return residue < 8 && (3000 * terms < largest || std::exp(residue) * terms < largest);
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
  is_in_range_ = is_sum_in_range(widest, line.size());

  powers_.resize(line.size());
  SumOfPowers terms(std::ssize(line));
  for (std::size_t i = 0; i < line.size(); ++i) {
    const double at_most = line[i].value() + line[i].bound() - highest.value() + highest_bound_;
    terms += powers_[i] =
        stored(exp(at_most < negligible_exponent ? -INFINITY : shifted_by(line[i], highest_)));
  }
  sum_ = is_in_range_ ? stored(terms.result()) : Real::undecided();
  log_of_sum_ = stored(log(sum_));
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

Real Exponentials::softmax(std::size_t i) const {
  if (is_below_an_infinity(i)) return Real::undecided();
  if (std::isfinite(highest_.value()) && !is_clear_of_zero(sum_))
    return softmax_of_uncertain_line(i);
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
  return log_of_share(shifted_by(line_[i], highest_), highest_.value(), log_of_sum_);
}

Real Exponentials::log_of_sum() const {
  if (!std::isfinite(highest_.value())) return highest_;
  // A kernel may keep a running result, and round that for each element.
  const Real result = highest_ + log_of_sum_;
  const double size = std::fabs(highest_.value()) + log_of_sum_.value();
  return Real::within(result.value(), result.bound() + static_cast<double>(line_.size() - 1) *
                                                           arithmetic.roundoff * size);
}

}  // namespace shapefuzz
