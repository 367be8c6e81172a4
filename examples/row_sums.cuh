// A kernel as a project might have it, which knows nothing of shapefuzz.
#pragma once

#include <cstdint>

// One warp for each row.
static __global__ void row_sums_kernel(const float* x, float* y, std::int64_t cols) {
  const float* row = x + blockIdx.x * cols;
  float sum = 0;
  for (std::int64_t col = threadIdx.x; col < cols; col += 32) sum += row[col];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

inline void row_sums(const float* x, float* y, std::int64_t rows, std::int64_t cols) {
  if (rows > 0) row_sums_kernel<<<rows, 32>>>(x, y, cols);
}
