// Works out from the table in <shapefuzz/dtype.hpp> what each element type can hold, and how it is
// stored.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <shapefuzz/dtype.hpp>
#include <shapefuzz/float_bits.hpp>

#include "support/base/error.hpp"

namespace shapefuzz {

class DTypeSet {
 public:
  constexpr DTypeSet() = default;
  constexpr DTypeSet(std::initializer_list<DType> dtypes) {
    for (const DType dtype : dtypes) bits_ |= 1U << static_cast<int>(dtype);
  }

  // Returns the types whose row of the table passes a test.
  template <class Test>
  static constexpr DTypeSet where(const Test& test) {
    DTypeSet set;
    for (const DTypeInfo& info : dtype_table) {
      if (test(info)) set = set | DTypeSet{info.dtype};
    }
    return set;
  }

  constexpr bool contains(DType dtype) const { return (bits_ >> static_cast<int>(dtype) & 1) != 0; }
  constexpr int size() const { return std::popcount(bits_); }
  constexpr bool empty() const { return bits_ == 0; }
  // Returns a member by its index, counting from the simplest dtype.
  DType operator[](int index) const;
  std::vector<std::string> names() const;

  friend constexpr DTypeSet operator|(DTypeSet a, DTypeSet b) { return a.bits_ |= b.bits_, a; }
  friend constexpr DTypeSet operator&(DTypeSet a, DTypeSet b) { return a.bits_ &= b.bits_, a; }
  constexpr bool operator==(const DTypeSet&) const = default;

 private:
  static_assert(dtype_count <= 32);
  std::uint32_t bits_ = 0;
};

inline constexpr DTypeSet all_types = DTypeSet::where([](const DTypeInfo&) { return true; });
inline constexpr DTypeSet all_float_types =
    DTypeSet::where([](const DTypeInfo& info) { return is_float(info.dtype); });
inline constexpr DTypeSet all_integer_types = DTypeSet::where(
    [](const DTypeInfo& info) { return !is_float(info.dtype) && info.dtype != DType::boolean; });
inline constexpr DTypeSet packed_types =
    DTypeSet::where([](const DTypeInfo& info) { return is_packed(info.dtype); });

// The sets below are of the types that kernels compute with. They leave out small floats and packed
// integers, which are only stored and converted.
inline constexpr DTypeSet number_types = DTypeSet::where([](const DTypeInfo& info) {
  return info.dtype != DType::boolean && !is_small_float(info.dtype) && !is_packed(info.dtype);
});
inline constexpr DTypeSet float_types = number_types & all_float_types;
inline constexpr DTypeSet integer_types = number_types & all_integer_types;
inline constexpr DTypeSet signed_types =
    integer_types & DTypeSet::where([](const DTypeInfo& info) { return !is_unsigned(info.dtype); });
inline constexpr DTypeSet narrow_float_types =
    float_types &
    DTypeSet::where([](const DTypeInfo& info) { return is_narrow_float(info.dtype); });
inline constexpr DTypeSet index_types = {DType::i32, DType::i64};

// What `*` stands for in a signature. A new type is not added here, since kernels that were written
// before it cannot be expected to handle it. A signature asks for it by name, as in `Add(*|u16)`.
inline constexpr DTypeSet wildcard_types = {DType::f16, DType::bf16,   DType::f32, DType::f64,
                                            DType::i8,  DType::i16,    DType::i32, DType::i64,
                                            DType::u8,  DType::boolean};

std::optional<DType> dtype_named(std::string_view name);
// Returns a hint for an unknown dtype name. It knows other libraries' names too, so "float32" gives
// "did you mean 'f32'?".
std::string suggest_dtype(std::string_view name);

// Returns the dtype's number in ONNX's TensorProto.DataType.
constexpr std::int64_t onnx_number_of(DType dtype) { return info_of(dtype).onnx_number; }
std::optional<DType> dtype_of_onnx_number(std::int64_t number);

struct FloatFormat {
  double unit_roundoff;  // Half the distance from 1 to the next number.
  double largest;
  double smallest_normal;
  double smallest;  // The smallest positive subnormal.
};

inline constexpr auto float_formats = [] {
  const auto power_of_two = [](int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent) << 52);
  };
  std::array<FloatFormat, dtype_count> formats{};
  for (const DTypeInfo& info : dtype_table) {
    if (!is_float(info.dtype)) continue;
    const double epsilon = power_of_two(-info.fraction_bits());
    const double smallest_normal =
        power_of_two((info.is_only_an_exponent() ? 0 : 1) - info.exponent_bias());
    double largest = (2 - epsilon) * power_of_two(info.exponent_bias());
    // Without infinities, the highest exponent holds numbers too, except for a NaN at the very top.
    if (info.specials != Specials::ieee && !info.is_only_an_exponent())
      largest = 2 * (largest - (info.specials == Specials::nan ? epsilon : 0) *
                                   power_of_two(info.exponent_bias()));
    formats[static_cast<int>(info.dtype)] = {epsilon / 2, largest, smallest_normal,
                                             smallest_normal * epsilon};
  }
  return formats;
}();

constexpr FloatFormat format_of(DType dtype) {
  SHAPEFUZZ_ASSERT(is_float(dtype));
  return float_formats[static_cast<int>(dtype)];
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

// Returns the intersection of the two ranges, or all of `allowed` if they do not overlap.
constexpr IntegerRange overlap_or_else(IntegerRange wanted, IntegerRange allowed) {
  return (wanted & allowed).empty() ? allowed : wanted & allowed;
}

// The integers that can be stored in a type. A float takes any, and rounds it. The engine holds
// integers as int64_t, so u64 stops at 2^63 - 1.
constexpr IntegerRange range_of(DType dtype) {
  if (is_float(dtype)) return {};
  if (dtype == DType::boolean) return {0, 1};
  const int value_bits = info_of(dtype).bits - (is_unsigned(dtype) ? 0 : 1);
  const std::int64_t high = INT64_MAX >> std::max(63 - value_bits, 0);
  return {is_unsigned(dtype) ? 0 : -high - 1, high};
}

// A 16-bit float. Conversion from double rounds once, to nearest and ties to even.
template <DType Type>
struct ShortFloat {
  static_assert(info_of(Type).bits == 16);
  static constexpr int fraction_bits = info_of(Type).fraction_bits();
  static constexpr FloatFormat format = format_of(Type);
  static constexpr int shift = 52 - fraction_bits;
  static constexpr std::uint16_t infinity = 0x7fff >> fraction_bits << fraction_bits;
  // Adding this to the shifted bits converts this type's exponent bias to a double's.
  static constexpr std::uint64_t rebias = std::bit_cast<std::uint64_t>(format.smallest_normal / 2);

  std::uint16_t bits;

  ShortFloat() = default;
  explicit ShortFloat(double value) {
    const double size = std::fabs(value);
    std::uint64_t rounded = infinity | 1U << (fraction_bits - 1);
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
    if (field >> fraction_bits == 0) size = static_cast<double>(field) * format.smallest;
    if (field >= infinity) size = field == infinity ? INFINITY : NAN;
    return (bits & 0x8000) != 0 ? -size : size;
  }
};

// A float of 8 bits or fewer, in a byte of its own.
template <DType Type>
struct SmallFloat {
  std::uint8_t bits;

  SmallFloat() = default;
  explicit SmallFloat(double value) : bits(static_cast<std::uint8_t>(float_bits(Type, value))) {}
  operator double() const { return float_value(Type, bits); }
};

// Calls `visit.operator()<T>()`, where T is the C++ type that stores a float dtype. T converts to
// and from double.
template <class Visit>
decltype(auto) with_float_storage(DType dtype, const Visit& visit) {
#define SHAPEFUZZ_ROW(id, ...)                                   \
  case DType::id:                                                \
    if constexpr (is_small_float(DType::id)) {                   \
      return visit.template operator()<SmallFloat<DType::id>>(); \
    } else if constexpr (is_narrow_float(DType::id)) {           \
      return visit.template operator()<ShortFloat<DType::id>>(); \
    } else if constexpr (is_float(DType::id)) {                  \
      return visit.template operator()<StoredAs<DType::id>>();   \
    }                                                            \
    break;
  switch (dtype) { SHAPEFUZZ_DTYPES(SHAPEFUZZ_ROW) }
#undef SHAPEFUZZ_ROW
  assertion_failed("is_float(dtype)", __FILE_NAME__, __LINE__);
}

// Does the same for an integer dtype or bool, which is stored as a byte.
template <class Visit>
decltype(auto) with_integer_storage(DType dtype, const Visit& visit) {
#define SHAPEFUZZ_ROW(id, ...)                                                                   \
  case DType::id:                                                                                \
    if constexpr (!is_float(DType::id)) return visit.template operator()<StoredAs<DType::id>>(); \
    break;
  switch (dtype) { SHAPEFUZZ_DTYPES(SHAPEFUZZ_ROW) }
#undef SHAPEFUZZ_ROW
  assertion_failed("!is_float(dtype)", __FILE_NAME__, __LINE__);
}

inline double round_to(DType dtype, double value) {
  return with_float_storage(dtype, [&]<class T>() -> double { return T(value); });
}

// Returns the nearest value that is within a float type's range. It changes nothing for a type that
// has infinities, and keeps NaN if the type has that.
double saturated(DType dtype, double value);

// Returns the next number of the dtype above `value`, which must be representable in that dtype.
double next_above(DType dtype, double value);

// Returns the shortest text that reads back as the same number of the dtype, or "nan", "inf" or
// "-inf".
std::string shortest_text(DType dtype, double value);

}  // namespace shapefuzz
