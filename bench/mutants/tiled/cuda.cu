// Right CUDA kernels that take whole tiles only.

#include <cmath>
#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

namespace tiled {

using std::int64_t;

constexpr int tile = 16;

__global__ void multiply_tiles(const float* a, const float* b, float* c, int64_t k, int64_t n) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int64_t row = blockIdx.y * tile + threadIdx.y;
  const int64_t col = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int64_t start = 0; start < k; start += tile) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * k + start + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + col];
    __syncthreads();
    for (int step = 0; step < tile; ++step)
      sum += a_tile[threadIdx.y][step] * b_tile[step][threadIdx.x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

SHAPEFUZZ_KERNEL(
    shared_sgemm,
    "MatMul(a: f32[m, k], b: f32[k, n]) -> c where m % 16 == 0, n % 16 == 0, k % 16 == 0, 0 < m <= 65536, n > 0") {
  const dim3 grid(call["n"] / tile, call["m"] / tile);
  multiply_tiles<<<grid, dim3(tile, tile)>>>(call.in<float>("a"), call.in<float>("b"),
                                             call.out<float>("c"), call["k"], call["n"]);
}

constexpr int block_side = 64;
constexpr int block_depth = 8;
constexpr int thread_side = 8;
constexpr int threads_across = block_side / thread_side;

// Each thread keeps a square of c in registers.
__global__ void multiply_blocks(const float* a, const float* b, float* c, int64_t k, int64_t n) {
  __shared__ float a_block[block_depth][block_side];
  __shared__ float b_block[block_depth][block_side];
  a += blockIdx.y * k * block_side;
  b += int64_t{blockIdx.x} * block_side;
  c += (blockIdx.y * n + blockIdx.x) * block_side;
  const unsigned top = threadIdx.x / threads_across * thread_side;
  const unsigned left = threadIdx.x % threads_across * thread_side;
  float sums[thread_side][thread_side] = {};
  for (int64_t start = 0; start < k; start += block_depth) {
    for (int step = 0; step < block_depth; ++step) {
      a_block[step][threadIdx.x] = a[threadIdx.x * k + start + step];
      b_block[step][threadIdx.x] = b[(start + step) * n + threadIdx.x];
    }
    __syncthreads();
    for (int step = 0; step < block_depth; ++step) {
      float from_b[thread_side];
      for (int col = 0; col < thread_side; ++col) from_b[col] = b_block[step][left + col];
      for (int row = 0; row < thread_side; ++row) {
        const float from_a = a_block[step][top + row];
        for (int col = 0; col < thread_side; ++col) sums[row][col] += from_a * from_b[col];
      }
    }
    __syncthreads();
  }
  for (int row = 0; row < thread_side; ++row)
    for (int col = 0; col < thread_side; ++col) c[(top + row) * n + left + col] = sums[row][col];
}

SHAPEFUZZ_KERNEL(
    register_sgemm,
    "MatMul(a: f32[m, k], b: f32[k, n]) -> c where m % 64 == 0, n % 64 == 0, k % 8 == 0, 0 < m <= 65536, n > 0") {
  const dim3 grid(call["n"] / block_side, call["m"] / block_side);
  multiply_blocks<<<grid, threads_across * threads_across>>>(
      call.in<float>("a"), call.in<float>("b"), call.out<float>("c"), call["k"], call["n"]);
}

constexpr int warp_size = 32;
constexpr int rows_at_once = 4;

__global__ void transpose(const float* x, float* y, int64_t rows, int64_t cols) {
  // The extra column keeps a warp's reads in different banks.
  __shared__ float square[warp_size][warp_size + 1];
  const int64_t top = int64_t{blockIdx.y} * warp_size;
  const int64_t left = int64_t{blockIdx.x} * warp_size;
  for (unsigned row = threadIdx.y; row < warp_size; row += rows_at_once)
    square[row][threadIdx.x] = x[(top + row) * cols + left + threadIdx.x];
  __syncthreads();
  for (unsigned col = threadIdx.y; col < warp_size; col += rows_at_once)
    y[(left + col) * rows + top + threadIdx.x] = square[threadIdx.x][col];
}

SHAPEFUZZ_KERNEL(
    shared_transpose,
    "Transpose(x: f32[rows, cols]) -> y where rows % 32 == 0, cols % 32 == 0, 0 < rows <= 65536, cols > 0") {
  const dim3 grid(call["cols"] / warp_size, call["rows"] / warp_size);
  transpose<<<grid, dim3(warp_size, rows_at_once)>>>(call.in<float>("x"), call.out<float>("y"),
                                                     call["rows"], call["cols"]);
}

constexpr int row_threads = 128;

// Gives every thread of the block the combination of all their values.
template <class Combine>
__device__ float reduce_block(float value, Combine combine) {
  __shared__ float of_warp[row_threads / warp_size];
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(0xffffffff, value, distance));
  if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size] = value;
  __syncthreads();
  value = of_warp[0];
  for (int warp = 1; warp < row_threads / warp_size; ++warp) value = combine(value, of_warp[warp]);
  __syncthreads();
  return value;
}

__device__ float sum_block(float value) {
  return reduce_block(value, [](float a, float b) { return a + b; });
}

__global__ void sum_rows(const float* x, float* y, int64_t cols) {
  __shared__ float sums[row_threads];
  float sum = 0;
  for (int64_t start = 0; start < cols; start += row_threads)
    sum += x[blockIdx.x * cols + start + threadIdx.x];
  sums[threadIdx.x] = sum;
  for (int half = row_threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) y[blockIdx.x] = sums[0];
}

SHAPEFUZZ_KERNEL(
    tree_sum,
    "ReduceSum(x: f32[rows, cols], axes=[1], keepdims=0) -> y where cols % 128 == 0, rows > 0") {
  sum_rows<<<call["rows"], row_threads>>>(call.in<float>("x"), call.out<float>("y"), call["cols"]);
}

__global__ void softmax(const float* x, float* y, int64_t cols) {
  x += blockIdx.x * cols + threadIdx.x;
  y += blockIdx.x * cols + threadIdx.x;
  float top = -INFINITY;
  for (int64_t at = 0; at < cols; at += row_threads) top = fmaxf(top, x[at]);
  top = reduce_block(top, [](float a, float b) { return fmaxf(a, b); });
  float sum = 0;
  for (int64_t at = 0; at < cols; at += row_threads) sum += expf(x[at] - top);
  sum = sum_block(sum);
  for (int64_t at = 0; at < cols; at += row_threads) y[at] = expf(x[at] - top) / sum;
}

SHAPEFUZZ_KERNEL(block_softmax,
                 "Softmax(x: f32[rows, cols] finite) -> y where cols % 128 == 0, rows > 0") {
  softmax<<<call["rows"], row_threads>>>(call.in<float>("x"), call.out<float>("y"), call["cols"]);
}

constexpr int norm_width = 1024;

// Each thread holds its share of the row in registers.
__global__ void rms_norm(const float* x, const float* scale, float* y, float epsilon) {
  constexpr int share = norm_width / row_threads;
  const int64_t start = int64_t{blockIdx.x} * norm_width;
  float values[share];
  float squares = 0;
  for (int at = 0; at < share; ++at) {
    values[at] = x[start + (at * row_threads + threadIdx.x)];
    squares += values[at] * values[at];
  }
  const float factor = rsqrtf(sum_block(squares) / norm_width + epsilon);
  for (int at = 0; at < share; ++at) {
    const unsigned col = at * row_threads + threadIdx.x;
    y[start + col] = values[at] * factor * scale[col];
  }
}

SHAPEFUZZ_KERNEL(rms_norm_1024,
                 "RMSNormalization(x: f32[rows, 1024], scale: f32[1024]) -> y where rows > 0") {
  rms_norm<<<call["rows"], row_threads>>>(call.in<float>("x"), call.in<float>("scale"),
                                          call.out<float>("y"), call.attr<float>("epsilon"));
}

}  // namespace tiled
