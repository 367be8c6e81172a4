// ReduceSum over any axes: a thread computes a short sum, and a block a long one.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cuda/arithmetic.cuh"
#include "kernels/cuda/launch.cuh"

namespace kernels {
namespace {

struct Sums {
  Walk starts;  // Where in x each sum's first term is.
  Walk terms;   // Where its others are, from there.
  int64_t count = 0;
  int64_t term_count = 0;
};

Sums describe_sums(Ints shape, Ints kept) {
  Sums sums = {.count = product(kept)};
  int64_t stride = product(shape);
  if (stride == 0) return sums;
  sums.term_count = stride / sums.count;
  for (int64_t axis = 0; axis < shape.size(); ++axis) {
    stride /= shape[axis];
    (kept[axis] == 1 ? sums.terms : sums.starts).append(shape[axis], stride);
  }
  return sums;
}

template <class T>
__device__ Accumulator<T> partial_sum(const Sums& sums, const T* x, int64_t number, int first,
                                      int step) {
  const T* start = x + sums.starts.offset(number);
  Accumulator<T> total = 0;
  for (int64_t term = first; term < sums.term_count; term += step) {
    total += widen(start[sums.terms.offset(term)]);
  }
  return total;
}

template <class T>
__global__ void sum_per_thread(Sums sums, const T* x, T* y) {
  for (int64_t number = first_item(); number < sums.count; number += grid_size()) {
    y[number] = static_cast<T>(partial_sum(sums, x, number, 0, 1));
  }
}

template <class T>
__global__ void sum_per_block(Sums sums, const T* x, T* y) {
  for (int64_t number = blockIdx.x; number < sums.count; number += gridDim.x) {
    const auto total = sum_block(partial_sum(sums, x, number, threadIdx.x, blockDim.x));
    if (threadIdx.x == 0) y[number] = static_cast<T>(total);
  }
}

}  // namespace

SHAPEFUZZ_KERNEL(ReduceSum, KERNELS_REDUCE_SUM("f16|bf16|f32|f64|i32|i64")) {
  constexpr int terms_per_thread = 4;
  const Sums sums = describe_sums(call.shape("x"), plan_reduction(call).kept);
  with_device_number_type(call.dtype("x"), [&]<class T>(T) {
    if (sums.term_count < warp_size) {
      launch_items(sum_per_thread<T>, sums.count, sums, call.in<T>("x"), call.out<T>("y"));
    } else {
      launch_blocks(sum_per_block<T>, sums.count,
                    block_size_for(sums.term_count / terms_per_thread), sums, call.in<T>("x"),
                    call.out<T>("y"));
    }
  });
}

}  // namespace kernels
