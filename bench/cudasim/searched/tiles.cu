// The usual CUDA forms of a product and a softmax, at fixed sizes.

#include <cmath>

#include <shapefuzz/shapefuzz.hpp>

namespace {

constexpr int tile = 16;

__global__ void multiply_tiles(const float* a, const float* b, float* c, int side) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int row = blockIdx.y * tile + threadIdx.y;
  const int col = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < side; start += tile) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * side + start + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * side + col];
    __syncthreads();
    for (int step = 0; step < tile; ++step)
      sum += a_tile[threadIdx.y][step] * b_tile[step][threadIdx.x];
    __syncthreads();
  }
  c[row * side + col] = sum;
}

constexpr int row_threads = 256;

constexpr int warp_size = 32;

// Each of these gives every thread of the block the combination of all their values.
struct ByTree {
  template <class Combine>
  __device__ static float reduce(float value, Combine combine) {
    __shared__ float partial[row_threads];
    partial[threadIdx.x] = value;
    __syncthreads();
    for (int half = row_threads / 2; half > 0; half /= 2) {
      if (threadIdx.x < half)
        partial[threadIdx.x] = combine(partial[threadIdx.x], partial[threadIdx.x + half]);
      __syncthreads();
    }
    return partial[0];
  }
};

// The block must be one warp.
struct ByShuffles {
  template <class Combine>
  __device__ static float reduce(float value, Combine combine) {
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
      value = combine(value, __shfl_xor_sync(0xffffffff, value, distance));
    return value;
  }
};

template <class Way>
__global__ void softmax_rows(const float* x, float* y, int cols) {
  const int start = blockIdx.x * cols;
  float top = -INFINITY;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) top = fmaxf(top, x[start + col]);
  top = Way::reduce(top, [](float a, float b) { return fmaxf(a, b); });
  float sum = 0;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) sum += expf(x[start + col] - top);
  sum = Way::reduce(sum, [](float a, float b) { return a + b; });
  for (int col = threadIdx.x; col < cols; col += blockDim.x)
    y[start + col] = expf(x[start + col] - top) / sum;
}

constexpr int block_side = 128;
constexpr int block_depth = 8;
constexpr int thread_side = 8;
constexpr int threads_across = block_side / thread_side;

// Each thread keeps a square of c in registers, and moves four floats at a time.
__global__ void multiply_blocks(const float* a, const float* b, float* c, int k, int n) {
  __shared__ float a_block[block_depth][block_side];
  __shared__ __align__(16) float b_block[block_depth][block_side];
  const int a_row = threadIdx.x / 2, a_col = threadIdx.x % 2 * 4;
  const int b_row = threadIdx.x / 32, b_col = threadIdx.x % 32 * 4;
  const int top = threadIdx.x / threads_across * thread_side;
  const int left = threadIdx.x % threads_across * thread_side;
  a += (blockIdx.y * block_side + a_row) * k + a_col;
  b += b_row * n + blockIdx.x * block_side + b_col;
  c += (blockIdx.y * block_side + top) * n + blockIdx.x * block_side + left;
  float sums[thread_side][thread_side] = {};
  float from_a[thread_side], from_b[thread_side];
  for (int start = 0; start < k;
       start += block_depth, a += block_depth, b += static_cast<ptrdiff_t>(block_depth * n)) {
    const float4 four = *reinterpret_cast<const float4*>(a);
    a_block[a_col][a_row] = four.x;
    a_block[a_col + 1][a_row] = four.y;
    a_block[a_col + 2][a_row] = four.z;
    a_block[a_col + 3][a_row] = four.w;
    *reinterpret_cast<float4*>(&b_block[b_row][b_col]) = *reinterpret_cast<const float4*>(b);
    __syncthreads();
    for (int step = 0; step < block_depth; ++step) {
      for (int row = 0; row < thread_side; ++row) from_a[row] = a_block[step][top + row];
      for (int col = 0; col < thread_side; ++col) from_b[col] = b_block[step][left + col];
      for (int row = 0; row < thread_side; ++row)
        for (int col = 0; col < thread_side; ++col) sums[row][col] += from_a[row] * from_b[col];
    }
    __syncthreads();
  }
  for (int row = 0; row < thread_side; ++row)
    for (int col = 0; col < thread_side; ++col) c[row * n + col] = sums[row][col];
}

}  // namespace

SHAPEFUZZ_KERNEL(product, "MatMul(a: f32[64, 64], b: f32[64, 64]) -> c") {
  multiply_tiles<<<dim3(64 / tile, 64 / tile), dim3(tile, tile)>>>(
      call.in<float>("a"), call.in<float>("b"), call.out<float>("c"), 64);
}

SHAPEFUZZ_KERNEL(softmax_by_tree, "Softmax(x: f32[16, 256] finite, axis=1) -> y") {
  softmax_rows<ByTree><<<16, row_threads>>>(call.in<float>("x"), call.out<float>("y"), 256);
}

SHAPEFUZZ_KERNEL(softmax_by_warp, "Softmax(x: f32[16, 256] finite, axis=1) -> y") {
  softmax_rows<ByShuffles><<<16, warp_size>>>(call.in<float>("x"), call.out<float>("y"), 256);
}

SHAPEFUZZ_KERNEL(register_tiles, "MatMul(a: f32[128, 128], b: f32[128, 128]) -> c") {
  multiply_blocks<<<1, threads_across * threads_across>>>(call.in<float>("a"), call.in<float>("b"),
                                                          call.out<float>("c"), 128, 128);
}
