// MatMul: a block computes a square tile of the product, from tiles of a and b in shared memory.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cuda/arithmetic.cuh"
#include "kernels/cuda/launch.cuh"

namespace kernels {
namespace {

constexpr int tile = 8;

template <class T>
__device__ Accumulator<T> element_or_zero(const T* matrix, int64_t row, int64_t col, int64_t rows,
                                          int64_t cols) {
  return row < rows && col < cols ? widen(matrix[row * cols + col]) : 0;
}

template <class T>
__global__ void multiply(MatMulPlan plan, const T* a, const T* b, T* y, int64_t tiles) {
  __shared__ Accumulator<T> a_tile[tile][tile];
  __shared__ Accumulator<T> b_tile[tile][tile];
  const int64_t tiles_down = divide_rounding_up(plan.rows, tile);
  const int64_t tiles_across = divide_rounding_up(plan.cols, tile);
  const int down = threadIdx.y;
  const int across = threadIdx.x;

  for (int64_t number = blockIdx.x; number < tiles; number += gridDim.x) {
    const int64_t batch = number / tiles_across / tiles_down;
    const int64_t row = number / tiles_across % tiles_down * tile + down;
    const int64_t col = number % tiles_across * tile + across;
    const bool has_output = row < plan.rows && col < plan.cols;
    const T* a_matrix = a + plan.a.offset(batch) * plan.rows * plan.depth;
    const T* b_matrix = b + plan.b.offset(batch) * plan.depth * plan.cols;

    Accumulator<T> sum = 0;
    for (int64_t start = 0; start < plan.depth; start += tile) {
      a_tile[down][across] = element_or_zero(a_matrix, row, start + across, plan.rows, plan.depth);
      b_tile[down][across] = element_or_zero(b_matrix, start + down, col, plan.depth, plan.cols);
      __syncthreads();
      if (has_output) {
        for (int inner = 0; inner < tile; ++inner)
          sum += a_tile[down][inner] * b_tile[inner][across];
      }
      __syncthreads();
    }
    if (has_output) y[(batch * plan.rows + row) * plan.cols + col] = static_cast<T>(sum);
  }
}

}  // namespace

SHAPEFUZZ_KERNEL(MatMul, KERNELS_MATMUL("f16|bf16|f32|f64")) {
  const MatMulPlan plan = plan_matmul(call);
  const int64_t tiles =
      plan.batches * divide_rounding_up(plan.rows, tile) * divide_rounding_up(plan.cols, tile);
  with_device_float_type(call.dtype("a"), [&]<class T>(T) {
    launch_blocks(multiply<T>, tiles, dim3(tile, tile), plan, call.in<T>("a"), call.in<T>("b"),
                  call.out<T>("y"), tiles);
  });
}

}  // namespace kernels
