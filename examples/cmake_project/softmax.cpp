#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels.hpp"

void softmax(const float* x, float* y, std::int64_t rows, std::int64_t cols) {
#ifndef PLANT_FAULT
  // An empty row has no maximum to read.
  if (cols == 0) return;
#endif
  for (std::int64_t row = 0; row < rows; ++row, x += cols, y += cols) {
    const float highest = *std::max_element(x, x + cols);
    std::transform(x, x + cols, y, [&](float value) { return std::exp(value - highest); });
    const float sum = std::accumulate(y, y + cols, 0.0F);
    std::transform(y, y + cols, y, [&](float value) { return value / sum; });
  }
}
