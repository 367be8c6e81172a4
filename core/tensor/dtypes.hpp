// What each element type can hold, and how it is stored.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <shapefuzz/dtype.hpp>

namespace shapefuzz {

class DTypeSet {
 public:
  constexpr DTypeSet() = default;
  constexpr DTypeSet(std::initializer_list<DType> dtypes) {
    for (const DType dtype : dtypes) bits_ |= 1U << static_cast<int>(dtype);
  }

  constexpr bool contains(DType dtype) const { return (bits_ >> static_cast<int>(dtype) & 1) != 0; }
  constexpr int size() const { return std::popcount(bits_); }
  constexpr bool empty() const { return bits_ == 0; }
  // Members in order of how plain they are: f32 first.
  DType operator[](int index) const;
  std::vector<std::string> names() const;

  friend constexpr DTypeSet operator|(DTypeSet a, DTypeSet b) { return a.bits_ |= b.bits_, a; }
  friend constexpr DTypeSet operator&(DTypeSet a, DTypeSet b) { return a.bits_ &= b.bits_, a; }
  constexpr bool operator==(const DTypeSet&) const = default;

 private:
  unsigned bits_ = 0;
};

inline constexpr DTypeSet float_types = {DType::f16, DType::bf16, DType::f32, DType::f64};
inline constexpr DTypeSet index_types = {DType::i32, DType::i64};
inline constexpr DTypeSet signed_types = index_types | DTypeSet{DType::i8, DType::i16};
inline constexpr DTypeSet integer_types = signed_types | DTypeSet{DType::u8};
inline constexpr DTypeSet number_types = float_types | integer_types;
inline constexpr DTypeSet all_types = number_types | DTypeSet{DType::boolean};

std::optional<DType> dtype_named(std::string_view name);
// Knows other libraries' names too: "did you mean 'f32'?" for "float32".
std::string suggest_dtype(std::string_view name);

// As in ONNX's TensorProto.DataType.
std::int64_t onnx_number_of(DType dtype);
std::optional<DType> dtype_of_onnx_number(std::int64_t number);

struct FloatFormat {
  double unit_roundoff;  // Half the distance from 1 to the next number.
  double largest;
  double smallest_normal;
  double smallest;
};

constexpr FloatFormat format_of(DType dtype) {
  switch (dtype) {
    case DType::f16: return {0x1p-11, 65504, 0x1p-14, 0x1p-24};
    case DType::bf16: return {0x1p-8, 0x1.fep127, 0x1p-126, 0x1p-133};
    case DType::f32: return {0x1p-24, 0x1.fffffep127, 0x1p-126, 0x1p-149};
    default: return {0x1p-53, 0x1.fffffffffffffp1023, 0x1p-1022, 0x1p-1074};
  }
}

// Both ends are included.
struct IntegerRange {
  std::int64_t low = INT64_MIN;
  std::int64_t high = INT64_MAX;

  constexpr bool empty() const { return low > high; }
  constexpr bool contains(std::int64_t value) const { return low <= value && value <= high; }
  friend constexpr IntegerRange operator&(IntegerRange a, IntegerRange b) {
    return {a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
  }
};

constexpr IntegerRange range_of(DType dtype) {
  switch (dtype) {
    case DType::i8: return {INT8_MIN, INT8_MAX};
    case DType::i16: return {INT16_MIN, INT16_MAX};
    case DType::i32: return {INT32_MIN, INT32_MAX};
    case DType::u8: return {0, UINT8_MAX};
    case DType::boolean: return {0, 1};
    default: return {};
  }
}

// A 16-bit float. Conversion from double rounds once, to nearest and ties to even.
template <DType Type, int FractionBits>
struct ShortFloat {
  static constexpr FloatFormat format = format_of(Type);
  static constexpr int shift = 52 - FractionBits;
  static constexpr std::uint16_t infinity = 0x7fff >> FractionBits << FractionBits;
  // Added to this type's exponent field to give a double's.
  static constexpr std::uint64_t rebias = std::bit_cast<std::uint64_t>(format.smallest_normal / 2);

  std::uint16_t bits;

  ShortFloat() = default;
  explicit ShortFloat(double value) {
    const double size = std::fabs(value);
    std::uint64_t rounded = infinity | 1U << (FractionBits - 1);
    if (size < format.smallest_normal) {
      // Adding 2^52 leaves the nearest integer in the low bits.
      rounded = std::bit_cast<std::uint64_t>(size / format.smallest + 0x1p52) & 0xffff;
    } else if (!std::isnan(size)) {
      const std::uint64_t exact = std::bit_cast<std::uint64_t>(size) - rebias;
      rounded = (exact + (std::uint64_t{1} << (shift - 1)) - 1 + (exact >> shift & 1)) >> shift;
      if (rounded > infinity) rounded = infinity;
    }
    bits = static_cast<std::uint16_t>(rounded | (std::signbit(value) ? 0x8000 : 0));
  }

  operator double() const {
    const std::uint64_t field = bits & 0x7fff;
    double size = std::bit_cast<double>((field << shift) + rebias);
    if (field >> FractionBits == 0) size = static_cast<double>(field) * format.smallest;
    if (field >= infinity) size = field == infinity ? INFINITY : NAN;
    return (bits & 0x8000) != 0 ? -size : size;
  }
};

using Half = ShortFloat<DType::f16, 10>;
using BFloat16 = ShortFloat<DType::bf16, 7>;

// Calls `visit.operator()<T>()` with the type that stores a float dtype.
template <class Visit>
decltype(auto) with_float_storage(DType dtype, const Visit& visit) {
  switch (dtype) {
    case DType::f16: return visit.template operator()<Half>();
    case DType::bf16: return visit.template operator()<BFloat16>();
    case DType::f32: return visit.template operator()<float>();
    default: return visit.template operator()<double>();
  }
}

// The same for the other dtypes. A bool is a byte.
template <class Visit>
decltype(auto) with_integer_storage(DType dtype, const Visit& visit) {
  switch (dtype) {
    case DType::i8: return visit.template operator()<std::int8_t>();
    case DType::i16: return visit.template operator()<std::int16_t>();
    case DType::i32: return visit.template operator()<std::int32_t>();
    case DType::i64: return visit.template operator()<std::int64_t>();
    default: return visit.template operator()<std::uint8_t>();
  }
}

inline double round_to(DType dtype, double value) {
  return with_float_storage(dtype, [&]<class T>() -> double { return T(value); });
}

// The nearest number of that type above `value`, which is one of that type.
double next_above(DType dtype, double value);

// The fewest digits that read back as the same number of that type, or nan, inf or -inf.
std::string shortest_text(DType dtype, double value);

}  // namespace shapefuzz
