// The exponentials of a line of numbers and their sum, bounded as the algorithm that first
// subtracts the maximum. Softmax, LogSoftmax, ReduceLogSumExp and Attention are made of them.
#pragma once

#include <span>

#include <shapefuzz/real.hpp>

#include "oracles/numbers/arithmetic.hpp"
#include "support/base/buffer.hpp"

namespace shapefuzz {

// This far below the maximum, the exponential is 0 in every type, even if the difference overflows.
inline constexpr double negligible_exponent = -1000;

// A kernel may scale both by log2(e) first, to use exp2.
[[gnu::always_inline]] inline Real shifted_by(const Real& x, const Real& highest) {
  return stored(difference_of_scaled(x, highest));
}

// Whether a kernel's sum is sure to be finite and above zero. `widest` is the largest size of the
// line's finite numbers.
bool is_sum_in_range(double widest, std::size_t length);

inline bool is_clear_of_zero(const Real& sum) { return sum.bound() < sum.value() / 2; }

inline Real log_of_share(const Real& shifted, double highest, const Real& log_of_sum) {
  // A kernel may subtract the logarithm of the whole sum instead, having rounded that.
  const double whole =
      std::isfinite(log_of_sum.value()) ? std::fabs(highest + log_of_sum.value()) : 0;
  return after_several_steps(shifted - log_of_sum +
                             Real::within(0, arithmetic.storage_roundoff * whole));
}

// The sum of a line's exponentials, of which the largest is 1. Adding a number is never off by more
// than that number, so the slight ones that a mask leaves are not charged a rounding each.
class SumOfPowers {
 public:
  explicit SumOfPowers(std::int64_t length)
      : slight_below_(arithmetic.roundoff / static_cast<double>(length)) {}

  void operator+=(const Real& power) {
    if (power.value() < slight_below_) {
      slight_ += power.value();
      slight_bound_ += power.bound();
    } else {
      others_ += power;
    }
  }

  Real result() const {
    if (slight_ == 0 && slight_bound_ == 0) return others_;
    // Twice, since the slight ones may first be added to each other.
    const double rounding = 2 * (slight_ + slight_bound_);
    return Real::within(others_.value() + slight_, others_.bound() + slight_bound_ + rounding);
  }

 private:
  double slight_below_;
  double slight_ = 0;
  double slight_bound_ = 0;
  Real others_;
};

class Exponentials {
 public:
  // Borrows the line until the next call.
  void take(std::span<const Real> line);

  Real softmax(std::size_t i) const;
  Real log_softmax(std::size_t i) const;
  Real log_of_sum() const;

 private:
  bool is_below_an_infinity(std::size_t i) const;
  Real softmax_of_uncertain_line(std::size_t i) const;

  std::span<const Real> line_;
  // Exact, since any shift near the maximum gives the same answer.
  Real highest_;
  double highest_bound_ = 0;
  bool is_in_range_ = true;
  Buffer<Real> powers_;
  Real sum_;
  Real log_of_sum_;
  // The value of `sum_`, which is lost if that is undecided.
  double exact_sum_ = 0;
};

}  // namespace shapefuzz
