// What a finding looks like. Long rows are summed eight at a time, and the tail is forgotten.

#include <cmath>
#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

static void softmax_rows(const float* x, float* y, std::int64_t rows, std::int64_t cols) {
  for (std::int64_t row = 0; row < rows; ++row, x += cols, y += cols) {
    float highest = -INFINITY;
    for (std::int64_t col = 0; col < cols; ++col) highest = std::fmax(highest, x[col]);
    for (std::int64_t col = 0; col < cols; ++col) y[col] = std::exp(x[col] - highest);

    const std::int64_t summed = cols > 32 ? cols / 8 * 8 : cols;
    float sum = 0;
    for (std::int64_t col = 0; col < summed; ++col) sum += y[col];
    for (std::int64_t col = 0; col < cols; ++col) y[col] /= sum;
  }
}

SHAPEFUZZ_KERNEL(my_softmax, "Softmax(x: f32[rows, cols], axis=-1) -> y") {
  softmax_rows(call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
}
