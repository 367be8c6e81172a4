// A kernel as a project might have it, which knows nothing of shapefuzz.
#pragma once

#include <cmath>
#include <cstdint>

inline void softmax_rows(const float* x, float* y, std::int64_t rows, std::int64_t cols) {
  for (std::int64_t row = 0; row < rows; ++row, x += cols, y += cols) {
    float highest = -INFINITY;
    for (std::int64_t col = 0; col < cols; ++col) highest = std::fmax(highest, x[col]);
    float sum = 0;
    for (std::int64_t col = 0; col < cols; ++col) sum += y[col] = std::exp(x[col] - highest);
    for (std::int64_t col = 0; col < cols; ++col) y[col] /= sum;
  }
}
