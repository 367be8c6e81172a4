// Converts between numbers and the bits of the floats that C++ may have no type for: f16, bf16, and
// those of 8 and 4 bits. For example, float_value(DType::f8e4m3, 0x38) is 1.
#pragma once

#include <shapefuzz/dtype.hpp>

// A user's -ffast-math must not reach the tests for NaN.
#if defined(__clang__) && !defined(__CUDA_ARCH__)
#pragma float_control(precise, on, push)
#endif

namespace shapefuzz {

// Returns the bit that makes a float negative, or 0 if it has none.
constexpr unsigned sign_bit_of(const DTypeInfo& info) {
  return info.is_only_an_exponent() ? 0 : 1U << (info.bits - 1);
}

// Returns the bits of a float's largest finite number.
constexpr unsigned largest_bits_of(const DTypeInfo& info) {
  const unsigned all_ones = (1U << (info.exponent_bits + info.fraction_bits())) - 1;
  if (info.specials == Specials::ieee) return all_ones - (1U << info.fraction_bits());
  return info.specials == Specials::nan ? all_ones - 1 : all_ones;
}

// Returns the number that these bits stand for. Bits above the type's width are ignored.
inline double float_value(DType dtype, unsigned bits) {
  const DTypeInfo& info = info_of(dtype);
  const int fraction_bits = info.fraction_bits();
  const unsigned field = bits & ((1U << (info.exponent_bits + fraction_bits)) - 1);
  const int exponent = static_cast<int>(field >> fraction_bits);
  const bool is_subnormal = exponent == 0 && !info.is_only_an_exponent();
  const unsigned leading_one = 1U << fraction_bits;
  double size =
      __builtin_ldexp(field % leading_one + (is_subnormal ? 0 : leading_one),
                      (is_subnormal ? 1 : exponent) - info.exponent_bias() - fraction_bits);
  if (field > largest_bits_of(info)) {
    const bool is_infinite = info.specials == Specials::ieee && field == largest_bits_of(info) + 1;
    size = is_infinite ? __builtin_inf() : __builtin_nan("");
  }
  return (bits & sign_bit_of(info)) != 0 ? -size : size;
}

// Returns the bits of the nearest number, with ties to even. A number that is too large becomes
// infinity if the type has that, or else NaN if it has that, or else the largest number. In f8e8m0,
// ties round up, and zero and negative numbers become NaN. In f4e2m1, NaN becomes the zero of the
// other sign. All this is as in ml_dtypes.
inline unsigned float_bits(DType dtype, double value) {
  const DTypeInfo& info = info_of(dtype);
  const int fraction_bits = info.fraction_bits();
  const unsigned sign = __builtin_signbit(value) ? sign_bit_of(info) : 0;
  const unsigned overflow = largest_bits_of(info) + (info.specials == Specials::none ? 0 : 1);
  if (__builtin_isnan(value) || (info.is_only_an_exponent() && value <= 0))
    return info.specials == Specials::none ? sign ^ sign_bit_of(info)
                                           : sign | overflow | (1U << fraction_bits >> 1);
  if (__builtin_isinf(value)) return sign | overflow;
  if (value == 0) return sign;

  const int lowest = (info.is_only_an_exponent() ? 0 : 1) - info.exponent_bias();
  const int exponent = __builtin_ilogb(value) < lowest ? lowest : __builtin_ilogb(value);
  // The significand has its leading 1, which adds 1 to the exponent's field.
  const double significand =
      __builtin_nearbyint(__builtin_ldexp(__builtin_fabs(value), fraction_bits - exponent));
  const double field =
      __builtin_ldexp(exponent + info.exponent_bias() - 1, fraction_bits) + significand;
  return sign | (field < 0 ? 0 : field > overflow ? overflow : static_cast<unsigned>(field));
}

}  // namespace shapefuzz

#if defined(__clang__) && !defined(__CUDA_ARCH__)
#pragma float_control(pop)
#endif
