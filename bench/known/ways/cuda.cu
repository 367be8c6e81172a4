// CUDA kernels whose races and launches change in each of the three ways.

#include "bench/faults/cuda/threads.cuh"
#include "bench/known/ways/stage.hpp"

namespace pairs {

#define ROW_SUMS "ReduceSum(x: f32[rows, cols], axes=[1], keepdims=0) -> y where 0 < rows <= 64"

__global__ void sum_rows(const float* x, float* y, int64_t cols, bool waits_after_load,
                         bool waits_in_tree) {
  __shared__ float sums[block_size];
  sums[threadIdx.x] = partial_sum(x + blockIdx.x * cols, cols);
  if (waits_after_load) __syncthreads();
  for (int distance = block_size / 2; distance > 0; distance /= 2) {
    if (threadIdx.x < distance) sums[threadIdx.x] += sums[threadIdx.x + distance];
    if (waits_in_tree) __syncthreads();
  }
  if (threadIdx.x == 0) y[blockIdx.x] = sums[0];
}

void launch_sums(shapefuzz::Call& call, bool waits_after_load, bool waits_in_tree) {
  sum_rows<<<call["rows"], block_size>>>(call.in<float>("x"), call.out<float>("y"), call["cols"],
                                         waits_after_load, waits_in_tree);
}

__global__ void negate(const float* x, float* y, int64_t n) {
  for (int64_t at = thread_number(); at < n; at += int64_t{gridDim.x} * blockDim.x) y[at] = -x[at];
}

void launch_negate(shapefuzz::Call& call, unsigned blocks, unsigned threads, int64_t count) {
  negate<<<blocks, threads>>>(call.in<float>("x"), call.out<float>("y"), count);
}

// First, long rows lack the barrier after the load. Second, short rows lack those in the tree.
SHAPEFUZZ_KERNEL(added_beside_cuda_races, ROW_SUMS) {
  const bool is_long = call["cols"] > 32;
  launch_sums(call, !first || !is_long, !second || is_long);
}

// First, an empty tensor gets no blocks. Second, a long one gets too many threads.
SHAPEFUZZ_KERNEL(added_far_cuda_launches, "Neg(x: f32[n]) -> y") {
  const int64_t n = call["n"];
  if (!first && n == 0) return;
  launch_negate(call, blocks_for(n), second && n > 256 ? 2048 : block_size, n);
}

// First, long rows race. Second, the last of several such rows is never launched.
SHAPEFUZZ_KERNEL(added_inside_cuda_race_unwritten, ROW_SUMS) {
  const bool is_long = call["cols"] > 16;
  const int64_t rows = call["rows"] - (second && is_long && call["rows"] > 1);
  sum_rows<<<rows, block_size>>>(call.in<float>("x"), call.out<float>("y"), call["cols"],
                                 !first || !is_long, true);
}

// The variant with no barrier serves long rows, and then shorter ones.
SHAPEFUZZ_KERNEL(widened_cuda_race, ROW_SUMS) {
  launch_sums(call, !widened(call["cols"] > 64, call["cols"] > 8), true);
}

// The grid is rounded down to no blocks for an empty tensor, and then for any short one.
SHAPEFUZZ_KERNEL(widened_cuda_empty_grid, "Neg(x: f32[n]) -> y") {
  const int64_t n = call["n"];
  launch_negate(call, widened(n == 0, n < block_size) ? 0 : n / block_size + 1, block_size, n);
}

// With a partial block the last element is skipped, and then one too many is written.
SHAPEFUZZ_KERNEL(worsened_cuda_to_overrun, "Neg(x: f32[n]) -> y where n > 0") {
  const int64_t n = call["n"];
  launch_negate(call, blocks_for(n), block_size,
                n % block_size == 0 ? n : worsened(n, n - 1, n + 1));
}

__global__ void add_to_total(const float* x, float* y, int64_t n, bool is_atomic) {
  const float sum = warp_sum(thread_number() < n ? x[thread_number()] : 0);
  if (threadIdx.x != 0) return;
  if (is_atomic) {
    atomicAdd(y, blockIdx.x == 1 && first ? sum * 1.001F : sum);
  } else {
    *y += sum;
  }
}

// The second block's share is slightly off, and then the blocks race for the total.
SHAPEFUZZ_KERNEL(worsened_cuda_to_race, PAIRS_SUM) {
  cudaMemsetAsync(call.out<float>("y"), 0, sizeof(float));
  add_to_total<<<blocks_for(call["n"], warp_size), warp_size>>>(
      call.in<float>("x"), call.out<float>("y"), call["n"], !second);
}

}  // namespace pairs
