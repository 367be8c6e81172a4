#include "kernels.hpp"

constexpr int threads = 64;

// One block for each row, which adds its threads' sums as a tree.
static __global__ void row_sums_kernel(const float* x, float* y, std::int64_t cols) {
  __shared__ float partial[threads];
  float sum = 0;
  for (std::int64_t col = threadIdx.x; col < cols; col += threads)
    sum += x[blockIdx.x * cols + col];
  partial[threadIdx.x] = sum;
  for (int step = threads / 2; step > 0; step /= 2) {
#ifndef PLANT_FAULT
    __syncthreads();
#endif
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
  }
  if (threadIdx.x == 0) y[blockIdx.x] = partial[0];
}

void row_sums(const float* x, float* y, std::int64_t rows, std::int64_t cols) {
  if (rows > 0) row_sums_kernel<<<rows, threads>>>(x, y, cols);
}
