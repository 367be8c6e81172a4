// What is worked out from the table of dtypes agrees with the types' definitions.

#include "core/tensor/dtypes.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace shapefuzz {
namespace {

std::array<double, 4> fields_of(FloatFormat format) {
  return {format.unit_roundoff, format.largest, format.smallest_normal, format.smallest};
}

template <class T>
std::array<double, 4> limits_of() {
  using Limits = std::numeric_limits<T>;
  return {Limits::epsilon() / 2, Limits::max(), Limits::min(), Limits::denorm_min()};
}

TEST(DTypes, HaveTheirFormats) {
  EXPECT_EQ(fields_of(format_of(DType::f32)), limits_of<float>());
  EXPECT_EQ(fields_of(format_of(DType::f64)), limits_of<double>());
  EXPECT_EQ(fields_of(format_of(DType::f16)), (std::array{0x1p-11, 65504.0, 0x1p-14, 0x1p-24}));
  EXPECT_EQ(fields_of(format_of(DType::bf16)),
            (std::array{0x1p-8, 0x1.fep127, 0x1p-126, 0x1p-133}));
}

TEST(DTypes, HaveTheRangesOfTheTypesThatStoreThem) {
  for (int index = 0; index < integer_types.size(); ++index) {
    with_integer_storage(integer_types[index], [&]<class T>() {
      EXPECT_EQ(sizeof(T), size_of(integer_types[index]));
      EXPECT_EQ(range_of(integer_types[index]).low, std::numeric_limits<T>::min());
      EXPECT_EQ(range_of(integer_types[index]).high,
                std::min<std::uint64_t>(std::numeric_limits<T>::max(), INT64_MAX));
    });
  }
  EXPECT_EQ(range_of(DType::u16).high, 65535);
  EXPECT_THROW(format_of(DType::i32), Error);
}

// A corpus records a choice of type by its place in this order.
TEST(DTypes, KeepTheirOrderOfSimplicity) {
  std::string order;
  for (int index = 0; index < dtype_count; ++index)
    order += name_of(all_types[index]) + std::string(" ");
  EXPECT_TRUE(order.starts_with("f32 f64 f16 bf16 i64 i32 i16 i8 u8 bool u16 ")) << order;
}

}  // namespace
}  // namespace shapefuzz
