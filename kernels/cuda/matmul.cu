// MatMul: a block computes a tile of the product, from tiles of a and b in shared memory.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cuda/arithmetic.cuh"
#include "kernels/cuda/launch.cuh"

namespace kernels {
namespace {

constexpr int max_tile = 8;
constexpr int tile_depth = 16;

// A block has a thread per element of its tile, which is smaller for a narrow product.
template <class T>
__global__ void multiply(MatMulPlan plan, const T* a, const T* b, T* y, int64_t tiles) {
  __shared__ Accumulator<T> a_tile[max_tile][tile_depth];
  __shared__ Accumulator<T> b_tile[tile_depth][max_tile];
  const int64_t tiles_down = divide_rounding_up(plan.rows, blockDim.y);
  const int64_t tiles_across = divide_rounding_up(plan.cols, blockDim.x);
  const unsigned down = threadIdx.y;
  const unsigned across = threadIdx.x;

  for (int64_t number = blockIdx.x; number < tiles; number += gridDim.x) {
    const int64_t batch = number / tiles_across / tiles_down;
    const int64_t row = number / tiles_across % tiles_down * blockDim.y + down;
    const int64_t col = number % tiles_across * blockDim.x + across;
    const bool has_output = row < plan.rows && col < plan.cols;
    const T* a_matrix = a + plan.a.offset(batch) * plan.rows * plan.depth;
    const T* b_matrix = b + plan.b.offset(batch) * plan.depth * plan.cols;

    Accumulator<T> sum = 0;
    for (int64_t start = 0; start < plan.depth; start += tile_depth) {
      const unsigned depth = plan.depth - start < tile_depth ? plan.depth - start : tile_depth;
      for (unsigned inner = across; row < plan.rows && inner < depth; inner += blockDim.x) {
        a_tile[down][inner] = widen(a_matrix[row * plan.depth + start + inner]);
      }
      for (unsigned inner = down; col < plan.cols && inner < depth; inner += blockDim.y) {
        b_tile[inner][across] = widen(b_matrix[(start + inner) * plan.cols + col]);
      }
      __syncthreads();
      for (unsigned inner = 0; has_output && inner < depth; ++inner) {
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
  if (call.elements("y") == 0) return;
  const dim3 tile(plan.cols < max_tile ? plan.cols : max_tile,
                  plan.rows < max_tile ? plan.rows : max_tile);
  const int64_t tiles =
      plan.batches * divide_rounding_up(plan.rows, tile.y) * divide_rounding_up(plan.cols, tile.x);
  with_device_float_type(call.dtype("a"), [&]<class T>(T) {
    launch_blocks(multiply<T>, tiles, tile, plan, call.in<T>("a"), call.in<T>("b"),
                  call.out<T>("y"), tiles);
  });
}

}  // namespace kernels
