// Bounds the steps of a stable softmax, which operators/softmax.cpp puts together. A "line" is the
// numbers that one softmax is taken over, and its "peak" is their maximum. Each x has a "power",
// exp(x - peak), and a "share", which is its power divided by the sum of the line's powers.
#pragma once

#include <span>

#include "oracles/numbers/allowances.hpp"

namespace shapefuzz {

// If x - peak is below this, its exponential is 0 in every type, even if the difference overflows.
inline constexpr double negligible_exponent = -1000;

// The maximum of a line. It is subtracted as an exact number, since any shift near the maximum
// gives the same answer.
struct Peak {
  double value;
  // How far a kernel's own maximum may be from `value`.
  double bound = 0;
  // Whether a kernel's sum of exponentials is sure to be finite and above zero.
  bool keeps_sum_in_range = true;
};

Peak peak_of(std::span<const Real> line);

// Whether a kernel's sum of `length` powers is sure to be finite and above zero. `widest` is the
// largest absolute value of the line's finite numbers.
bool is_sum_in_range(double widest, std::size_t length);

// Returns `x - peak`. A kernel may scale both by log2(e) first, to use exp2.
[[gnu::always_inline]] inline Real minus_peak(const Real& x, const Peak& peak) {
  return stored(difference_of_scaled(x, Real::within(peak.value, 0)));
}

// Returns `exp(x - peak)`.
inline Real exp_minus_peak(const Real& x, const Peak& peak) {
  const double at_most = x.value() + x.bound() - peak.value + peak.bound;
  return stored(exp(at_most < negligible_exponent ? -INFINITY : minus_peak(x, peak)));
}

// Sums a line's powers, of which the largest is 1. An addition is never off by more than the number
// added, so tiny powers, such as those of masked elements, are not charged a rounding each.
class SumOfPowers {
 public:
  explicit SumOfPowers(std::int64_t length)
      : tiny_below_(arithmetic().roundoff / static_cast<double>(length)) {}

  [[gnu::always_inline]] void operator+=(const Real& power) {
    if (power.value() < tiny_below_ && !power.is_traced()) {
      tiny_ += power.value();
      tiny_bound_ += power.bound();
    } else {
      others_ += power;
    }
  }

  Real result() const {
    if (tiny_ == 0 && tiny_bound_ == 0) return others_;
    // The tiny powers are charged twice, since they may first be added to each other.
    const double rounding = 2 * (tiny_ + tiny_bound_);
    return Real::within(others_.value() + tiny_, others_.bound() + tiny_bound_ + rounding)
        .standing_for(others_);
  }

 private:
  double tiny_below_;
  double tiny_ = 0;
  double tiny_bound_ = 0;
  Real others_;
};

// Returns the sum of a line's powers, or undecided if a kernel's sum may be out of range.
Real sum_of_powers(std::span<const Real> powers, const Peak& peak);

// Whether a sum is certain enough that dividing by it gives a useful bound.
inline bool is_clear_of_zero(const Real& sum) { return sum.bound() < sum.value() / 2; }

// Whether `x` is below +inf in a line that holds +inf. The definition gives it a share of 0, and
// subtracting the maximum gives NaN, so its answer is open.
inline bool is_below_infinity(const Real& x, const Peak& peak) {
  return peak.value == INFINITY && x.value() < INFINITY;
}

// Corrects the bounds of `shares`, the quotients `power / sum`, where the sum is too uncertain to
// divide by. It uses the fact that a share is at most 1, and at most its own power. In a line that
// holds +inf, the shares of the other elements become undecided.
void bound_as_shares(std::span<Real> shares, std::span<const Real> line, const Peak& peak,
                     const Real& sum);

// Returns `x - peak - log_of_sum`. A kernel may instead round `peak + log_of_sum` to the tensors'
// type, and subtract that.
[[gnu::always_inline]] inline Real log_of_share(const Real& x, const Peak& peak,
                                                const Real& log_of_sum) {
  const double whole =
      std::isfinite(log_of_sum.value()) ? std::fabs(peak.value + log_of_sum.value()) : 0;
  return after_several_steps(minus_peak(x, peak) - log_of_sum +
                             Real::within(0, arithmetic().storage_roundoff * whole));
}

// Returns `peak + log_of_sum`. A kernel may keep that as a running result, and round it for each of
// the line's elements.
Real plus_peak(const Real& log_of_sum, const Peak& peak, std::size_t length);

// Returns the largest relative error that one rounding or one approximate function may make.
inline double coarsest_roundoff() {
  const Arithmetic& allowed = arithmetic();
  return std::max({allowed.roundoff, allowed.storage_roundoff, allowed.approximation});
}

}  // namespace shapefuzz
