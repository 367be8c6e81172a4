// Defines ExactInt, the number that formulas compute with on integer tensors. It is exact, and
// knows whether a kernel may have overflowed on the way to it. In i8, 100 - 100 is defined. The sum
// of 100, -100 and 28 is not, since a kernel may add 100 and 28 first.
#pragma once

#include <cstdint>

#include <shapefuzz/real.hpp>

namespace shapefuzz {

class ExactInt {
 public:
  constexpr ExactInt(std::int64_t value = 0)
      : above_(value > 0 ? value : 0), below_(value < 0 ? value : 0) {}
  static ExactInt input(std::int64_t value) { return value; }
  // Returns the result of an overflow or of a division by zero.
  static ExactInt undefined() {
    ExactInt result;
    result.has_overflowed_ = true;
    return result;
  }

  std::int64_t value() const { return above_ + below_; }
  bool is_defined() const {
    return !has_overflowed_ && above_ <= arithmetic().highest_integer &&
           below_ >= arithmetic().lowest_integer;
  }

  friend ExactInt operator+(ExactInt a, const ExactInt& b) {
    const bool overflows = b.has_overflowed_ ||
                           __builtin_add_overflow(a.above_, b.above_, &a.above_) ||
                           __builtin_add_overflow(a.below_, b.below_, &a.below_);
    return overflows ? undefined() : a;
  }
  friend ExactInt operator-(const ExactInt& a, const ExactInt& b) {
    return of(a, b, Wide{a.value()} - b.value());
  }
  friend ExactInt operator-(const ExactInt& a) { return ExactInt() - a; }
  friend ExactInt operator*(const ExactInt& a, const ExactInt& b) {
    return of(a, b, Wide{a.value()} * b.value());
  }
  // The quotient is truncated.
  friend ExactInt operator/(const ExactInt& a, const ExactInt& b) {
    return b.value() == 0 ? undefined() : of(a, b, Wide{a.value()} / b.value());
  }
  // The remainder has the sign of `a`.
  friend ExactInt operator%(const ExactInt& a, const ExactInt& b) { return a - a / b * b; }
  ExactInt& operator+=(const ExactInt& other) { return *this = *this + other; }
  ExactInt& operator*=(const ExactInt& other) { return *this = *this * other; }

  friend ExactInt abs(const ExactInt& a) { return a.value() < 0 ? -a : a; }
  friend ExactInt max(const ExactInt& a, const ExactInt& b) {
    return of(a, b, a.value() < b.value() ? b.value() : a.value());
  }
  friend ExactInt min(const ExactInt& a, const ExactInt& b) {
    return of(a, b, a.value() < b.value() ? a.value() : b.value());
  }
  // The mean is rounded down.
  friend ExactInt mean(const ExactInt& sum, std::int64_t count) {
    return sum / count - (sum.value() % count < 0 ? 1 : 0);
  }
  friend ExactInt fmod(const ExactInt& a, const ExactInt& b) { return a % b; }
  friend ExactInt sign(const ExactInt& a) { return of(a, a, a.value() < 0 ? -1 : a.value() > 0); }

  // These let one formula serve floats and integers. Integers need no allowance for rounding, so
  // each is the bare mathematics. allowances.hpp says what they mean for a Real.
  friend ExactInt stored(const ExactInt& a) { return a; }
  friend ExactInt after_several_steps(const ExactInt& a) { return a; }
  friend ExactInt product_term(const ExactInt& a, const ExactInt& b) { return a * b; }
  friend ExactInt sum_with_bias(const ExactInt& sum, const ExactInt& bias) { return sum + bias; }
  friend ExactInt scaled_by(const ExactInt& a, double factor) {
    return a * static_cast<std::int64_t>(factor);
  }
  friend ExactInt undecided_if(bool is_open, const ExactInt& a) {
    return is_open ? undefined() : a;
  }

 private:
  using Wide = __int128_t;

  // Returns `result`, or undefined if it is out of range or either operand is undefined.
  static ExactInt of(const ExactInt& a, const ExactInt& b, Wide result) {
    const bool fits =
        result >= arithmetic().lowest_integer && result <= arithmetic().highest_integer;
    return fits && a.is_defined() && b.is_defined() ? ExactInt(static_cast<std::int64_t>(result))
                                                    : undefined();
  }

  // The sums of the positive and of the negative terms. They are the extremes that a partial sum
  // can reach, in any order of adding.
  std::int64_t above_;
  std::int64_t below_;
  bool has_overflowed_ = false;
};

}  // namespace shapefuzz
