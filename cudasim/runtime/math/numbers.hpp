// Converts between the bits in a PTX register and the numbers that they stand for.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "cudasim/instruction.hpp"
#include "cudasim/runtime/math/bits.hpp"

namespace shapefuzz::cudasim {

// Holds any signed or unsigned 64-bit value.
using Integer = __int128;

// Sign-extends or zero-extends the low `width` bits.
constexpr Integer extend(std::uint64_t bits, int width, bool has_sign) {
  const int spare = 64 - width;
  if (has_sign) return static_cast<std::int64_t>(bits << spare) >> spare;
  return bits << spare >> spare;
}

constexpr Integer integer_of(std::uint64_t bits, Scalar type) {
  return extend(bits, width_of(type), is_signed(type));
}

constexpr Integer saturate(Integer value, int width, bool has_sign) {
  const Integer highest = low_bits(has_sign ? width - 1 : width);
  return std::clamp<Integer>(value, has_sign ? -highest - 1 : 0, highest);
}

template <class Number>
constexpr bool holds(const Instruction& comparison, Number a, Number b) {
  const std::uint8_t found = a < b    ? outcome::less
                             : a == b ? outcome::equal
                             : a > b  ? outcome::greater
                                      : outcome::unordered;
  return (comparison.outcomes & found) != 0;
}

// Decodes the bits of a float of the given type.
inline double real_of(std::uint64_t bits, Scalar type) {
  if (type == Scalar::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (type == Scalar::f64) return std::bit_cast<double>(bits);
  if (type == Scalar::bf16) return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
  const std::uint64_t magnitude = bits & 0x7fff;
  double value = magnitude == 0x7c00 ? INFINITY : NAN;
  if (magnitude < 0x400) {
    value = static_cast<double>(magnitude) * 0x1p-24;
  } else if (magnitude < 0x7c00) {
    value = std::bit_cast<double>((magnitude + (1023 - 15) * std::uint64_t{0x400}) << 42);
  }
  return (bits & 0x8000) != 0 ? -value : value;
}

// Rounds `value` to a float type and returns its bits. In every type but f64, NaN becomes the
// device's canonical NaN.
[[gnu::always_inline]] inline std::uint64_t bits_of(double value, Scalar type, Rounding rounding) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  if (type == Scalar::f64) return bits;
  const int width = width_of(type);
  if (std::isnan(value)) return low_bits(width - 1);
  if (type == Scalar::f32 && rounding == Rounding::nearest) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }

  const int fraction_bits = type == Scalar::f32 ? 23 : type == Scalar::f16 ? 10 : 7;
  const int exponent_bits = width - 1 - fraction_bits;
  const bool negative = std::signbit(value);
  const std::uint64_t sign = std::uint64_t{negative} << (width - 1);
  const std::uint64_t infinity = low_bits(exponent_bits) << fraction_bits;
  if (std::isinf(value)) return sign | infinity;

  const int stored_exponent = static_cast<int>(bits >> 52 & 0x7ff);
  const std::uint64_t significand = (bits & low_bits(52)) | std::uint64_t{stored_exponent != 0}
                                                                << 52;
  const int above_subnormal = stored_exponent - 1023 - (2 - (1 << (exponent_bits - 1)));
  const int dropped = std::min(63, 52 - fraction_bits - std::min(0, above_subnormal));
  const std::uint64_t kept = significand >> dropped;
  const std::uint64_t rest = significand & low_bits(dropped);

  const bool nearest = rounding == Rounding::nearest;
  const bool outward = rounding == (negative ? Rounding::down : Rounding::up);
  const bool grows =
      nearest ? rest + kept % 2 > std::uint64_t{1} << (dropped - 1) : outward && rest != 0;
  const std::uint64_t exponent = std::max(0, above_subnormal);
  const std::uint64_t magnitude = (exponent << fraction_bits) + kept + (grows ? 1 : 0);
  return sign | std::min(magnitude, nearest || outward ? infinity : infinity - 1);
}

}  // namespace shapefuzz::cudasim
