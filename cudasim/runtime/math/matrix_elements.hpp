// Converts between numbers and the bits of the elements of a tensor-core product. Products and sums
// are taken in double, and rounded once for each instruction.
#pragma once

#include <cstdint>

#include <shapefuzz/float_bits.hpp>

#include "cudasim/instruction.hpp"
#include "cudasim/runtime/math/numbers.hpp"

namespace shapefuzz::cudasim {

// These two read the low bits.
[[gnu::always_inline]] inline double sum_value(std::uint64_t bits, Scalar type) {
  return is_float(type) ? real_of(bits, type) : static_cast<std::int32_t>(integer_of(bits, type));
}

[[gnu::always_inline]] inline double factor_value(std::uint64_t bits, Scalar type) {
  if (type == Scalar::e4m3 || type == Scalar::e5m2)
    return float_value(type == Scalar::e4m3 ? DType::f8e4m3 : DType::f8e5m2, bits & 0xff);
  // tf32 drops the low 13 bits of an f32.
  return sum_value(type == Scalar::f32 ? bits & ~low_bits(13) : bits, type);
}

[[gnu::always_inline]] inline std::uint64_t sum_bits(double sum, Scalar type, bool saturates) {
  if (is_float(type)) return bits_of(sum, type, Rounding::nearest);
  const auto whole = static_cast<std::int64_t>(sum);
  return static_cast<std::uint32_t>(saturates ? saturate(whole, 32, true) : whole);
}

}  // namespace shapefuzz::cudasim
