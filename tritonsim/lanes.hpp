// Defines a lane, which is one element of a value in a running kernel. Every type is held in eight
// bytes, and each operation rounds or wraps its result to the type that it should have.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <shapefuzz/float_bits.hpp>

namespace shapefuzz::tritonsim {

// An integer is sign-extended, but a bool is 0 or 1. tritonsim/memory.hpp describes a pointer.
union Lane {
  std::int64_t integer;
  double real;
};

inline Lane lane_of(std::int64_t integer) { return {.integer = integer}; }
inline Lane lane_of(double real) { return {.real = real}; }

// Wraps integers to one type's width.
class IntegerWidth {
 public:
  explicit IntegerWidth(DType dtype)
      : bits_(dtype == DType::boolean ? 1 : info_of(dtype).bits),
        mask_(~std::uint64_t{0} >> (64 - bits_)),
        sign_(bits_ == 1 ? 0 : std::uint64_t{1} << (bits_ - 1)) {}

  int bits() const { return bits_; }
  std::int64_t wrap(std::uint64_t value) const {
    return static_cast<std::int64_t>(((value & mask_) ^ sign_) - sign_);
  }
  std::uint64_t as_unsigned(std::int64_t value) const { return value & mask_; }
  // A true bool is -1 to the signed operations.
  std::int64_t as_signed(std::int64_t value) const { return bits_ == 1 ? -value : value; }

 private:
  int bits_;
  std::uint64_t mask_;
  std::uint64_t sign_;
};

// Rounds doubles to one float type, with ties to even.
class FloatRounding {
 public:
  explicit FloatRounding(DType dtype) : dtype_(dtype) {
    if (!is_narrow_float(dtype)) return;
    const DTypeInfo& info = info_of(dtype);
    smallest_normal_ = std::ldexp(1, 1 - info.exponent_bias());
    shift_ = std::ldexp(1, 52 - info.fraction_bits());
    largest_ = float_value(dtype, largest_bits_of(info));
    // A GPU's conversions to fp8 saturate.
    overflow_ = is_small_float(dtype) ? largest_ : INFINITY;
  }

  [[gnu::always_inline]] void apply(Lane* lanes, std::int64_t count) const {
    if (dtype_ == DType::f32) {
      for (std::int64_t i = 0; i < count; ++i) lanes[i].real = static_cast<float>(lanes[i].real);
    } else if (dtype_ != DType::f64) {
      for (std::int64_t i = 0; i < count; ++i) lanes[i].real = narrowed(lanes[i].real);
    }
  }
  double operator()(double value) const {
    Lane lane = lane_of(value);
    apply(&lane, 1);
    return lane.real;
  }

 private:
  // Adding a large power of two pushes the unwanted bits out of the double.
  double narrowed(double value) const {
    constexpr std::uint64_t exponent_bits = 0x7ff0'0000'0000'0000;
    const double size = std::fabs(value) > 2 * largest_ ? 2 * largest_ : std::fabs(value);
    const auto power = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) & exponent_bits);
    const double large = std::max(power, smallest_normal_) * shift_;
    const double rounded = (size + large) - large;
    return std::copysign(rounded > largest_ ? overflow_ : rounded, value);
  }

  DType dtype_;
  double smallest_normal_ = 0;
  double shift_ = 0;
  double largest_ = 0;
  double overflow_ = 0;
};

// These convert between a lane and the bits that memory holds for it.
[[gnu::always_inline]] inline Lane lane_from_bits(DType dtype, std::uint64_t bits) {
  if (dtype == DType::f32) return {.real = std::bit_cast<float>(static_cast<std::uint32_t>(bits))};
  if (dtype == DType::bf16)
    return {.real = std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16))};
  if (dtype == DType::f16)
    return {.real = static_cast<float>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(bits)))};
  if (is_small_float(dtype)) return {.real = float_value(dtype, bits)};
  return {.integer = IntegerWidth(dtype).wrap(bits)};
}

[[gnu::always_inline]] inline std::uint64_t bits_of(DType dtype, Lane lane) {
  if (!is_float(dtype) || dtype == DType::f64) return IntegerWidth(dtype).as_unsigned(lane.integer);
  const auto single = static_cast<float>(lane.real);
  if (dtype == DType::f32) return std::bit_cast<std::uint32_t>(single);
  if (dtype == DType::bf16) return std::bit_cast<std::uint32_t>(single) >> 16;
  if (dtype == DType::f16) return std::bit_cast<std::uint16_t>(static_cast<_Float16>(single));
  return float_bits(dtype, lane.real);
}

// Converts a whole number to an integer as PTX does. That saturates, to at least 16 bits, and gives
// 0 for NaN.
inline std::int64_t integer_from(double whole, const IntegerWidth& width, bool is_signed) {
  const int bits = std::max(width.bits(), 16) - (is_signed ? 1 : 0);
  const auto limit = 2 * static_cast<double>(std::uint64_t{1} << (bits - 1));
  if (std::isnan(whole)) return 0;
  if (whole >= limit) return width.wrap(~std::uint64_t{0} >> (64 - bits));
  if (whole >= 0) return width.wrap(static_cast<std::uint64_t>(whole));
  return is_signed ? width.wrap(static_cast<std::int64_t>(std::max(whole, -limit))) : 0;
}

}  // namespace shapefuzz::tritonsim
