// Faults that only a particular kind of input shows.

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <utility>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using shapefuzz::Call;
using std::int64_t;

void sum_rows(Call& call, int64_t rows, int64_t cols) {
  const float* x = call.in<float>("x");
  auto* y = call.out<float>("y");
  for (int64_t row = 0; row < rows; ++row) {
    y[row] = 0;
    for (int64_t col = 0; col < cols; ++col) y[row] += x[row * call["cols"] + col];
  }
}

int64_t configured_width = 2731;

}  // namespace

#define ROW_SUM "ReduceSum(x: f32[rows, cols], axes=[1], keepdims=0) -> y"

SHAPEFUZZ_KERNEL(index_of_16_bits, "Add(a: f32[n], b: f32[n]) -> y") {
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  auto* y = call.out<float>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) y[i] = a[i] + b[static_cast<std::uint16_t>(i)];
}

SHAPEFUZZ_KERNEL(special_width, ROW_SUM) {
  const int64_t cols = call["cols"];
  sum_rows(call, call["rows"], cols == 5003 ? cols - 1 : cols);
}

SHAPEFUZZ_KERNEL(special_pair, ROW_SUM) {
  const int64_t rows = call["rows"];
  const int64_t cols = call["cols"];
  sum_rows(call, rows, rows == 37 && cols == 419 ? 0 : cols);
}

SHAPEFUZZ_KERNEL(special_variable, ROW_SUM) {
  const int64_t cols = call["cols"];
  sum_rows(call, call["rows"],
           cols == *static_cast<volatile int64_t*>(&configured_width) ? 0 : cols);
}

SHAPEFUZZ_KERNEL(ignores_strides,
                 "ReduceSum(x: f32[rows, cols] strided, axes=[1], keepdims=0) -> y") {
  const float* x = call.in<float>("x");
  auto* y = call.out<float>("y");
  for (int64_t row = 0; row < call["rows"]; ++row) {
    y[row] = 0;
    for (int64_t col = 0; col < call["cols"]; ++col) y[row] += x[row * call.stride("x", 0) + col];
  }
}

SHAPEFUZZ_KERNEL(assumes_alignment, "Add(a: f32[n] unaligned, b: f32[n]) -> y where n % 2 == 0") {
  struct alignas(8) Pair {
    float first, second;
  };
  const auto* a = reinterpret_cast<const Pair*>(call.in<float>("a"));
  const float* b = call.in<float>("b");
  auto* y = call.out<float>("y");
  for (int64_t i = 0; i < call["n"]; i += 2) {
    y[i] = a[i / 2].first + b[i];
    y[i + 1] = a[i / 2].second + b[i + 1];
  }
}

SHAPEFUZZ_KERNEL(never_returns, ROW_SUM) {
  // Counts in fours, and so steps over the end of a row of any other length past 8. The loop
  // has no side effects, so by default a compiler would delete it.
  for (int64_t col = 0, cols = call["cols"]; cols > 8 && col != cols; col = (col + 4) % (1 << 24)) {
  }
  sum_rows(call, call["rows"], call["cols"]);
}

SHAPEFUZZ_KERNEL(three_faults, ROW_SUM) {
  const int64_t rows = call["rows"];
  const int64_t cols = call["cols"];
  if (cols % 4 != 0) __builtin_trap();
  if (rows == 0) *call.out<float>("y") = 0;
  sum_rows(call, rows, std::min<int64_t>(cols, 64));
}

SHAPEFUZZ_KERNEL(two_wrong_values, ROW_SUM) {
  const int64_t rows = call["rows"];
  const int64_t cols = call["cols"];
  sum_rows(call, rows, cols);
  if (cols == 3 && rows > 0) *call.out<float>("y") += 1;
  if (rows > 40) *call.out<float>("y") += 1;
}

SHAPEFUZZ_KERNEL(stale_after_refusal,
                 "Add(a: f32[m], b: f32[n]) -> y where m > 1, n > 1 with validates") {
  static bool has_refused = false;
  const bool is_stale = std::exchange(has_refused, call["m"] != call["n"]);
  if (has_refused) call.reject("the lengths differ");
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<float>("y")[i] =
        call.in<float>("a")[i] + call.in<float>("b")[i] + (is_stale ? 1.0F : 0.0F);
}

// It overruns x on a tall matrix, and gives wrong values on a wide one.
SHAPEFUZZ_KERNEL(wrong_stride, ROW_SUM) {
  const int64_t rows = call["rows"];
  for (int64_t row = 0; row < rows; ++row) {
    call.out<float>("y")[row] = 0;
    for (int64_t col = 0; col < call["cols"]; ++col)
      call.out<float>("y")[row] += call.in<float>("x")[row * rows + col];
  }
}

SHAPEFUZZ_KERNEL(crashes_in_some_processes, ROW_SUM) {
  // Processes that get here are counted in a file, and every other one is unlucky.
  static const bool is_unlucky =
      (std::ofstream("processes", std::ios::app) << '.').tellp() % 2 == 1;
  if (is_unlucky) __builtin_trap();
  sum_rows(call, call["rows"], call["cols"]);
}
