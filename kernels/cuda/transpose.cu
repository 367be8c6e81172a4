// Transpose. When the last axis moves, tiles pass through shared memory, so that both the reads
// and the writes of a warp are of neighbouring elements.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/element_types.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cuda/launch.cuh"

namespace kernels {
namespace {

constexpr int tile_size = 16;
constexpr int tile_rows_at_once = 4;

// A batch of matrices. Their columns are dense in x, and their rows in y.
struct Matrices {
  Walk in_x;
  Walk in_y;
  int64_t count = 1;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t row_stride_in_x = 0;
  int64_t col_stride_in_y = 0;

  KERNELS_HOST_DEVICE int64_t tiles_down() const { return divide_rounding_up(rows, tile_size); }
  KERNELS_HOST_DEVICE int64_t tiles_across() const { return divide_rounding_up(cols, tile_size); }
  KERNELS_HOST_DEVICE int64_t tiles() const { return count * tiles_down() * tiles_across(); }
};

template <class T>
__global__ void transpose_tiles(Matrices plan, const T* x, T* y) {
  __shared__ T tile[tile_size][tile_size + 1];  // The padding spreads a column over the banks.
  for (int64_t number = blockIdx.x; number < plan.tiles(); number += gridDim.x) {
    const int64_t matrix = number / plan.tiles_across() / plan.tiles_down();
    const int64_t top = number / plan.tiles_across() % plan.tiles_down() * tile_size;
    const int64_t left = number % plan.tiles_across() * tile_size;
    const T* from = x + plan.in_x.offset(matrix) + top * plan.row_stride_in_x + left;
    T* to = y + plan.in_y.offset(matrix) + left * plan.col_stride_in_y + top;
    const auto is_inside = [&](int row, int col) {
      return row < tile_size && col < tile_size && top + row < plan.rows && left + col < plan.cols;
    };
    for (int row = threadIdx.y; is_inside(row, threadIdx.x); row += blockDim.y) {
      tile[row][threadIdx.x] = from[row * plan.row_stride_in_x + threadIdx.x];
    }
    __syncthreads();
    for (int col = threadIdx.y; is_inside(threadIdx.x, col); col += blockDim.y) {
      to[col * plan.col_stride_in_y + threadIdx.x] = tile[threadIdx.x][col];
    }
    __syncthreads();
  }
}

template <class T>
__global__ void copy_along(Walk walk, const T* x, T* y, int64_t elements) {
  for (int64_t at = first_item(); at < elements; at += grid_size()) y[at] = x[walk.offset(at)];
}

// Axis i of y is this axis of x.
Dims checked_order(Call& call, int64_t rank) {
  Dims order(call.attr_list("perm"));
  for (int64_t axis = rank; !call.has("perm") && axis > 0; --axis) order.append(axis - 1);
  bool is_taken[max_rank] = {};
  if (order.size() != rank) call.reject("perm does not have the tensor's rank");
  for (const int64_t axis : Ints(order)) {
    if (axis < 0 || axis >= rank || is_taken[axis])
      call.reject("perm does not name each axis once");
    is_taken[axis] = true;
  }
  return order;
}

Matrices describe_matrices(const TensorView& x, const TensorView& y, Ints order) {
  const int64_t last = order.size() - 1;
  Matrices plan = {
      .rows = y.shape[last], .cols = x.shape[last], .row_stride_in_x = x.strides[order[last]]};
  for (int64_t axis = 0; axis < last; ++axis) {
    if (order[axis] == last) {
      plan.col_stride_in_y = y.strides[axis];
      continue;
    }
    plan.count *= y.shape[axis];
    plan.in_x.append(y.shape[axis], x.strides[order[axis]]);
    plan.in_y.append(y.shape[axis], y.strides[axis]);
  }
  return plan;
}

}  // namespace

SHAPEFUZZ_KERNEL(Transpose, KERNELS_SIGNATURE(Transpose, "x: " KERNELS_ANY_TYPE "[...], perm=*")) {
  const TensorView& x = call.tensor("x");
  const TensorView& y = call.tensor("y");
  const int64_t last = x.shape.size() - 1;
  Dims order = checked_order(call, last + 1);
  if (x.elements == 0) return;
  // A tile would be mostly empty if the matrices were narrow.
  const bool uses_tiles = last > 0 && order[last] != last && x.shape[last] >= tile_rows_at_once &&
                          y.shape[last] >= tile_rows_at_once;
  with_word_type(x.dtype, [&]<class T>(T) {
    if (uses_tiles) {
      const Matrices plan = describe_matrices(x, y, order);
      launch_blocks(transpose_tiles<T>, plan.tiles(), dim3(tile_size, tile_rows_at_once), plan,
                    call.in<T>("x"), call.out<T>("y"));
      return;
    }
    Walk walk;
    for (int64_t axis = 0; axis <= last; ++axis) walk.append(y.shape[axis], x.strides[order[axis]]);
    launch_items(copy_along<T>, x.elements, walk, call.in<T>("x"), call.out<T>("y"), x.elements);
  });
}

}  // namespace kernels
