// The number that formulas compute with on integer tensors. It is exact, and knows whether a kernel
// may have overflowed on the way to it.
#pragma once

#include <cstdint>

#include <shapefuzz/real.hpp>

namespace shapefuzz {

class Whole {
 public:
  constexpr Whole(std::int64_t value = 0)
      : above_(value > 0 ? value : 0), below_(value < 0 ? value : 0) {}
  static Whole input(std::int64_t value) { return value; }
  // The result of an overflow or of a division by zero.
  static Whole undefined() {
    Whole whole;
    whole.has_overflowed_ = true;
    return whole;
  }

  std::int64_t value() const { return above_ + below_; }
  bool is_defined() const {
    return !has_overflowed_ && above_ <= arithmetic().highest_integer &&
           below_ >= arithmetic().lowest_integer;
  }

  friend Whole operator+(Whole a, const Whole& b) {
    const bool overflows = b.has_overflowed_ ||
                           __builtin_add_overflow(a.above_, b.above_, &a.above_) ||
                           __builtin_add_overflow(a.below_, b.below_, &a.below_);
    return overflows ? undefined() : a;
  }
  friend Whole operator-(const Whole& a, const Whole& b) {
    return of(a, b, Wide{a.value()} - b.value());
  }
  friend Whole operator-(const Whole& a) { return Whole() - a; }
  friend Whole operator*(const Whole& a, const Whole& b) {
    return of(a, b, Wide{a.value()} * b.value());
  }
  // The quotient is truncated.
  friend Whole operator/(const Whole& a, const Whole& b) {
    return b.value() == 0 ? undefined() : of(a, b, Wide{a.value()} / b.value());
  }
  // The remainder has the sign of `a`.
  friend Whole operator%(const Whole& a, const Whole& b) { return a - a / b * b; }
  Whole& operator+=(const Whole& other) { return *this = *this + other; }
  Whole& operator*=(const Whole& other) { return *this = *this * other; }

  friend Whole abs(const Whole& a) { return a.value() < 0 ? -a : a; }
  friend Whole max(const Whole& a, const Whole& b) {
    return of(a, b, a.value() < b.value() ? b.value() : a.value());
  }
  friend Whole min(const Whole& a, const Whole& b) {
    return of(a, b, a.value() < b.value() ? a.value() : b.value());
  }
  friend Whole fmod(const Whole& a, const Whole& b) { return a % b; }
  friend Whole sign(const Whole& a) { return of(a, a, a.value() < 0 ? -1 : a.value() > 0); }

  // These let one formula serve floats and integers. Integers need no allowance for rounding, so
  // each is the bare mathematics. allowances.hpp says what they mean for a Real.
  friend Whole stored(const Whole& a) { return a; }
  friend Whole after_several_steps(const Whole& a) { return a; }
  friend Whole product_term(const Whole& a, const Whole& b) { return a * b; }
  friend Whole sum_with_bias(const Whole& sum, const Whole& bias) { return sum + bias; }
  friend Whole scaled_by(const Whole& a, double factor) {
    return a * static_cast<std::int64_t>(factor);
  }
  friend Whole undecided_if(bool is_open, const Whole& a) { return is_open ? undefined() : a; }

 private:
  using Wide = __int128_t;

  static Whole of(const Whole& a, const Whole& b, Wide result) {
    const bool fits =
        result >= arithmetic().lowest_integer && result <= arithmetic().highest_integer;
    return fits && a.is_defined() && b.is_defined() ? Whole(static_cast<std::int64_t>(result))
                                                    : undefined();
  }

  // The sums of the positive and of the negative terms, which some order of summing reaches.
  std::int64_t above_;
  std::int64_t below_;
  bool has_overflowed_ = false;
};

}  // namespace shapefuzz
