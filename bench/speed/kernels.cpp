#include "bench/speed/kernels.hpp"

#include <cmath>

void add(const float* a, const float* b, float* y, int64_t n) {
  for (int64_t at = 0; at < n; ++at) y[at] = a[at] + b[at];
}

void softmax(const float* x, float* y, int64_t rows, int64_t cols) {
  for (int64_t row = 0; row < rows; ++row, x += cols, y += cols) {
    float top = -INFINITY;
    for (int64_t col = 0; col < cols; ++col) top = x[col] > top ? x[col] : top;
    float sum = 0;
    for (int64_t col = 0; col < cols; ++col) sum += y[col] = std::exp(x[col] - top);
    for (int64_t col = 0; col < cols; ++col) y[col] /= sum;
  }
}

void matmul(const float* a, const float* b, float* y, int64_t m, int64_t k, int64_t n) {
  for (int64_t row = 0; row < m; ++row) {
    for (int64_t col = 0; col < n; ++col) {
      float sum = 0;
      for (int64_t step = 0; step < k; ++step) sum += a[row * k + step] * b[step * n + col];
      y[row * n + col] = sum;
    }
  }
}

void gather(const float* table, const int64_t* ids, float* y, int64_t n, int64_t d, int64_t k) {
  for (int64_t at = 0; at < k; ++at) {
    const int64_t row = ids[at] < 0 ? ids[at] + n : ids[at];
    for (int64_t col = 0; col < d; ++col) y[at * d + col] = table[row * d + col];
  }
}
