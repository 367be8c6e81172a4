// Launches that the device refuses.

#include <algorithm>

#include "bench/faults/cuda/threads.cuh"

namespace pairs {

__global__ void negate(const float* x, float* y, int64_t n) {
  if (thread_number() < n) y[thread_number()] = -x[thread_number()];
}

// The fault: an empty tensor gets a grid of no blocks.
FAULT_PAIR(cuda_neg_empty_grid, zero_size_dim, structural, "x[0]", "Neg(x: f32[n]) -> y") {
  if (!is_faulty && call["n"] == 0) return;
  negate<<<blocks_for(call["n"]), block_size>>>(call.in<float>("x"), call.out<float>("y"),
                                                call["n"]);
}

__global__ void add_bias(const float* x, const float* bias, float* y, int64_t rows, int64_t cols) {
  for (int64_t row = blockIdx.y; row < rows; row += gridDim.y) {
    for (int64_t col = thread_number(); col < cols; col += int64_t{gridDim.x} * blockDim.x) {
      y[row * cols + col] = x[row * cols + col] + bias[col];
    }
  }
}

void launch_bias(shapefuzz::Call& call, dim3 grid, dim3 block) {
  add_bias<<<grid, block>>>(call.in<float>("x"), call.in<float>("bias"), call.out<float>("y"),
                            call["rows"], call["cols"]);
}

#define PAIRS_BIAS "Add(x: f32[rows, cols], bias: f32[cols]) -> y where rows > 0, cols > 0"

constexpr int64_t max_rows_of_blocks = 65535;

// The fault: the grid has a row of blocks for each row, however many there are.
FAULT_PAIR(cuda_bias_tall_grid, launch_limit, structural, "x[65536, 1] bias[1]", PAIRS_BIAS) {
  const int64_t rows = is_faulty ? call["rows"] : std::min(call["rows"], max_rows_of_blocks);
  launch_bias(call, dim3(blocks_for(call["cols"]), rows), block_size);
}

// The fault: the block has a thread for each column, however many there are.
FAULT_PAIR(cuda_bias_wide_block, launch_limit, structural, "x[1, 1025] bias[1025]", PAIRS_BIAS) {
  launch_bias(call, dim3(1, std::min(call["rows"], max_rows_of_blocks)),
              is_faulty ? call["cols"] : std::min<int64_t>(call["cols"], 1024));
}

// The exponentials are kept in shared memory, or else in y.
__global__ void softmax_with_a_cache(const float* x, float* y, int64_t cols, bool uses_shared) {
  extern __shared__ float row_in_shared[];
  x += blockIdx.x * cols;
  y += blockIdx.x * cols;
  float* powers = uses_shared ? row_in_shared : y;
  float largest = -INFINITY;
  for (int64_t at = threadIdx.x; at < cols; at += warp_size) largest = fmaxf(largest, x[at]);
  largest = warp_max(largest);
  for (int64_t at = threadIdx.x; at < cols; at += warp_size) powers[at] = expf(x[at] - largest);
  const float sum = warp_sum(partial_sum(powers, cols));
  for (int64_t at = threadIdx.x; at < cols; at += warp_size) y[at] = powers[at] / sum;
}

// The fault: a row is taken to fit in 64 KiB of shared memory, which needs an opt-in above 48.
FAULT_PAIR(cuda_softmax_shared_limit, launch_limit, structural, "x[1, 12289]", PAIRS_SOFTMAX) {
  const int64_t bytes = call["cols"] * static_cast<int64_t>(sizeof(float));
  const bool fits = bytes <= int64_t{is_faulty ? 64 : 48} * 1024;
  softmax_with_a_cache<<<call["rows"], warp_size, fits ? bytes : 0>>>(
      call.in<float>("x"), call.out<float>("y"), call["cols"], fits);
}

}  // namespace pairs
