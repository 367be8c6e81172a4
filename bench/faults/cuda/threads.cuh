// What the CUDA pairs share.
#pragma once

#include <cmath>
#include <cstdint>

#include "bench/faults/pair.hpp"

namespace pairs {

using std::int64_t;

constexpr unsigned all_lanes = 0xffffffff;
constexpr int warp_size = 32;
constexpr int block_size = 64;

inline unsigned blocks_for(int64_t items, int per_block = block_size) {
  return (items + per_block - 1) / per_block;
}

__device__ inline int64_t thread_number() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__device__ inline float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

__device__ inline float warp_max(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value = fmaxf(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

// Of the elements that fall to this thread, when its block shares a row.
__device__ inline float partial_sum(const float* row, int64_t length) {
  float sum = 0;
  for (int64_t at = threadIdx.x; at < length; at += blockDim.x) sum += row[at];
  return sum;
}

// The tiled product of two pairs: a block has a thread for each element of its tile of y.
constexpr int tile_size = 8;

template <bool pads_tiles, bool waits_before_reuse>
__global__ void multiply_tiles(const float* a, const float* b, float* y, int m, int k, int n) {
  __shared__ float a_tile[tile_size][tile_size];
  __shared__ float b_tile[tile_size][tile_size];
  const int down = threadIdx.y;
  const int across = threadIdx.x;
  const int row = blockIdx.y * tile_size + down;
  const int col = blockIdx.x * tile_size + across;
  float sum = 0;
  for (int start = 0; start < k; start += tile_size) {
    a_tile[down][across] = row < m && start + across < k ? a[row * k + start + across] : 0;
    const bool is_in_b = col < n && start + down < k;
    if (is_in_b || pads_tiles) b_tile[down][across] = is_in_b ? b[(start + down) * n + col] : 0;
    __syncthreads();
    for (int step = 0; step < tile_size; ++step) sum += a_tile[down][step] * b_tile[step][across];
    if (waits_before_reuse) __syncthreads();
  }
  if (row < m && col < n) y[row * n + col] = sum;
}

#define PAIRS_MATMUL "MatMul(a: f32[m, k], b: f32[k, n]) -> y where 0 < m <= 65536, n > 0"

template <bool pads_tiles, bool waits_before_reuse>
void launch_product(shapefuzz::Call& call) {
  const dim3 grid(blocks_for(call["n"], tile_size), blocks_for(call["m"], tile_size));
  multiply_tiles<pads_tiles, waits_before_reuse>
      <<<grid, dim3(tile_size, tile_size)>>>(call.in<float>("a"), call.in<float>("b"),
                                             call.out<float>("y"), call["m"], call["k"], call["n"]);
}

#define PAIRS_SUM "ReduceSum(x: f32[n], keepdims=0) -> y where n > 0"
#define PAIRS_SOFTMAX "Softmax(x: f32[rows, cols] finite) -> y where rows > 0, cols > 0"

}  // namespace pairs
