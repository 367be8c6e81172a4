// Kernels whose dims are tiled or long: faults that need such sizes, and right kernels whose sums
// are kept in bf16.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using shapefuzz::Call;
using std::int64_t;
using std::uint16_t;
using std::uint32_t;

float widen(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }
uint16_t narrow(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  return std::isnan(value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
float rounded(float value) { return widen(narrow(value)); }

// Adds in bf16, and leaves out the term at `lost`.
float sum_of(const std::vector<float>& terms, int64_t lost = -1) {
  float sum = 0;
  for (int64_t at = 0; at < std::ssize(terms); ++at)
    sum = at == lost ? sum : rounded(sum + terms[at]);
  return sum;
}

template <class Visit>
void for_each_row(Call& call, const Visit& visit) {
  const int64_t cols = call["cols"];
  const auto* x = call.in<uint16_t>("x");
  std::vector<float> values(cols);
  for (int64_t row = 0; row < call["rows"]; ++row) {
    std::transform(x + row * cols, x + (row + 1) * cols, values.begin(), widen);
    visit(row, values);
  }
}

void sum_rows(Call& call, float factor, int64_t lost) {
  for_each_row(call, [&](int64_t row, const std::vector<float>& values) {
    call.out<uint16_t>("y")[row] = narrow(factor * sum_of(values, lost));
  });
}

void softmax_rows(Call& call, float factor) {
  for_each_row(call, [&](int64_t row, std::vector<float>& values) {
    const float top = std::ranges::max(values);
    for (float& value : values) value = rounded(std::exp(rounded(value - top)));
    const float sum = sum_of(values);
    auto* y = call.out<uint16_t>("y") + row * std::ssize(values);
    for (const float value : values) *y++ = narrow(value / sum * factor);
  });
}

void normalize_rows(Call& call, float factor) {
  const auto* scale = call.in<uint16_t>("scale");
  for_each_row(call, [&](int64_t row, const std::vector<float>& values) {
    std::vector<float> squares = values;
    for (float& square : squares) square = rounded(square * square);
    const float mean = rounded(sum_of(squares) / static_cast<float>(values.size()));
    const float inverse = rounded(factor / std::sqrt(rounded(mean + 1e-5F)));
    auto* y = call.out<uint16_t>("y") + row * std::ssize(values);
    for (std::size_t at = 0; at < values.size(); ++at)
      y[at] = narrow(rounded(values[at] * inverse) * widen(scale[at]));
  });
}

void multiply_rows(Call& call, int64_t lost) {
  const auto* b = call.in<uint16_t>("b");
  for_each_row(call, [&](int64_t row, const std::vector<float>& values) {
    for (int64_t column = 0; column < 8; ++column) {
      std::vector<float> terms = values;
      for (int64_t k = 0; k < std::ssize(terms); ++k)
        terms[k] = rounded(terms[k] * widen(b[k * 8 + column]));
      call.out<uint16_t>("y")[row * 8 + column] = narrow(sum_of(terms, lost));
    }
  });
}

}  // namespace

#define NARROW " -> y where cols == 4096 with narrow_accumulator"
#define SUM "ReduceSum(x: bf16[rows, cols] in -1..=1, axes=[1], keepdims=0)" NARROW
#define SOFTMAX "Softmax(x: bf16[rows, cols] finite)" NARROW
#define NORM "RMSNormalization(x: bf16[rows, cols] in -8..=8, scale: bf16[cols] in -2..=2)" NARROW
#define PRODUCT "MatMul(x: bf16[rows, cols] in -4..=4, b: bf16[cols, 8] in -4..=4)" NARROW

SHAPEFUZZ_KERNEL(right_sum, SUM) { sum_rows(call, 1, -1); }
SHAPEFUZZ_KERNEL(right_softmax, SOFTMAX) { softmax_rows(call, 1); }
SHAPEFUZZ_KERNEL(right_norm, NORM) { normalize_rows(call, 1); }
SHAPEFUZZ_KERNEL(right_product, PRODUCT) { multiply_rows(call, -1); }

SHAPEFUZZ_KERNEL(sum_is_zero, SUM) { sum_rows(call, 0, -1); }
SHAPEFUZZ_KERNEL(sum_loses_its_last_term, SUM) { sum_rows(call, 1, 4095); }
SHAPEFUZZ_KERNEL(sum_loses_a_term, SUM) { sum_rows(call, 1, 1234); }
SHAPEFUZZ_KERNEL(softmax_is_halved, SOFTMAX) { softmax_rows(call, 0.5F); }
SHAPEFUZZ_KERNEL(norm_is_halved, NORM) { normalize_rows(call, 0.5F); }
SHAPEFUZZ_KERNEL(product_loses_a_term, PRODUCT) { multiply_rows(call, 1234); }

SHAPEFUZZ_KERNEL(stops_at_1024,
                 "MatMul(a: f32[m, k], b: f32[k, n]) -> y "
                 "where m % 32 == 0, n % 32 == 0, k % 32 == 0") {
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  const int64_t depth = call["k"];
  const int64_t columns = call["n"];
  auto* y = call.out<float>("y");
  for (int64_t at = 0, size = call["m"] * columns; at < size; ++at) {
    float sum = 0;
    for (int64_t k = 0; k < depth && k < 1024; ++k)
      sum += a[at / columns * depth + k] * b[k * columns + at % columns];
    y[at] = sum;
  }
}

// No rung has this size, so only the kernel's comparison can lead to it.
SHAPEFUZZ_KERNEL(has_a_path_for_one_width,
                 "Neg(x: f32[rows, cols]) -> y where rows % 64 == 0, cols % 32 == 0") {
  const float* x = call.in<float>("x");
  const bool is_special = call["cols"] == 11'008;
  std::transform(x, x + call["rows"] * call["cols"], call.out<float>("y"),
                 [&](float value) { return is_special ? value : -value; });
}

// Each skips the last elements of a row at a model's size, which shows only if the least is there.
static void row_minimums(shapefuzz::Call& call, bool skips_the_tail) {
  const int64_t cols = call["cols"];
  for (int64_t row = 0; row < call["rows"]; ++row) {
    const float* x = call.in<float>("x") + row * cols;
    call.out<float>("y")[row] = *std::min_element(x, x + cols - (skips_the_tail ? 4 : 0));
  }
}
constexpr const char* minimum =
    "ReduceMin(x: f32[rows, cols] no_nan, axes=[1], keepdims=0) -> y where rows > 0, cols > 0";
SHAPEFUZZ_KERNEL(minimum_at_one_width, minimum) { row_minimums(call, call["cols"] == 5120); }
SHAPEFUZZ_KERNEL(minimum_at_round_widths, minimum) { row_minimums(call, call["cols"] % 2048 == 0); }

// It gives NaN if the first tile is all -inf and a later one is not.
SHAPEFUZZ_KERNEL(softmax_in_tiles, "Softmax(x: f32[rows, d]) -> y where rows > 0, d > 0") {
  constexpr int64_t tile = 4096;
  const int64_t length = call["d"];
  for (int64_t row = 0; row < call["rows"]; ++row) {
    const float* x = call.in<float>("x") + row * length;
    auto* y = call.out<float>("y") + row * length;
    double top = -INFINITY;
    double sum = 0;
    for (int64_t first = 0; first < length; first += tile) {
      const int64_t end = std::min(length, first + tile);
      double next = top;
      for (int64_t at = first; at < end; ++at) next = std::fmax(next, x[at]);
      sum *= std::exp(top - next);
      for (int64_t at = first; at < end; ++at) sum += std::exp(x[at] - next);
      top = next;
    }
    for (int64_t at = 0; at < length; ++at) y[at] = static_cast<float>(std::exp(x[at] - top) / sum);
  }
}
