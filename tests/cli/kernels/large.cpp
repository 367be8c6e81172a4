// Kernels whose offsets overflow 32 bits, each beside its right form.

#include <cstdint>
#include <cstring>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using shapefuzz::Call;

template <class Offset>
void copy_rows(Call& call) {
  const auto* x = call.in<std::int8_t>("x");
  auto* y = call.out<std::int8_t>("y");
  const auto rows = static_cast<Offset>(call["rows"]);
  const auto cols = static_cast<Offset>(call["cols"]);
  for (Offset row = 0; row < rows; ++row) {
    const Offset start = row * cols;
    std::memcpy(y + start, x + start, cols);
  }
}

template <class Offset>
void negate_with_a_leading_dimension(Call& call) {
  const auto* x = call.in<float>("x");
  const auto lda = static_cast<Offset>(call.stride("x", 0));
  const std::int64_t cols = call["cols"];
  for (Offset row = 0; row < call["rows"]; ++row) {
    const Offset start = row * lda;
    for (std::int64_t col = 0; col < cols; ++col)
      call.out<float>("y")[row * cols + col] = -x[start + col];
  }
}

template <class Offset>
void negate_into_a_view(Call& call) {
  auto* y = call.out<float>("y");
  for (std::int64_t at = 0; at < call["n"]; ++at)
    y[static_cast<Offset>(at * call.stride("y", 0))] = -call.in<float>("x")[at];
}

constexpr const char* rows_of_bytes =
    "Transpose(x: i8[rows, cols], perm=[0, 1]) -> y where 0 < cols < 1000000 with large";
constexpr const char* padded =
    "Neg(x: f32[rows, cols] row_strided) -> y where rows < 99, cols < 99 with large";
constexpr const char* into_a_view = "Neg(x: f32[n]) -> y strided where n < 99 with large";

}  // namespace

SHAPEFUZZ_KERNEL(rows_right, rows_of_bytes) { copy_rows<std::int64_t>(call); }
SHAPEFUZZ_KERNEL(rows_signed, rows_of_bytes) { copy_rows<std::int32_t>(call); }
SHAPEFUZZ_KERNEL(rows_unsigned, rows_of_bytes) { copy_rows<std::uint32_t>(call); }

SHAPEFUZZ_KERNEL(padded_right, padded) { negate_with_a_leading_dimension<std::int64_t>(call); }
SHAPEFUZZ_KERNEL(padded_signed, padded) { negate_with_a_leading_dimension<std::int32_t>(call); }
SHAPEFUZZ_KERNEL(padded_unsigned, padded) { negate_with_a_leading_dimension<std::uint32_t>(call); }

SHAPEFUZZ_KERNEL(view_right, into_a_view) { negate_into_a_view<std::int64_t>(call); }
SHAPEFUZZ_KERNEL(view_unsigned, into_a_view) { negate_into_a_view<std::uint32_t>(call); }

// Its outputs do not repeat along its only dim.
SHAPEFUZZ_KERNEL(running_sum, "CumSum(x: i32[n] in 1..9, axis=0) -> y with large") {
  std::int32_t sum = 0;
  for (std::int64_t at = 0; at < call["n"]; ++at)
    call.out<std::int32_t>("y")[at] = sum += call.in<std::int32_t>("x")[at];
}

SHAPEFUZZ_KERNEL(undeclared, "Neg(x: f32[n]) -> y strided where n < 99") {
  negate_into_a_view<std::uint32_t>(call);
}
