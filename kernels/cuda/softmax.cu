// Softmax along any axis: up to a warp of lanes shares each line, and reduces it with shuffles.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cuda/arithmetic.cuh"
#include "kernels/cuda/launch.cuh"

namespace kernels {
namespace {

template <class T>
__global__ void softmax(AxisPlan plan, int width, const T* x, T* y) {
  using Real = Accumulator<T>;
  const auto larger = [](Real left, Real right) { return left > right ? left : right; };
  const int64_t lines = plan.outer * plan.inner;
  const int64_t lane = threadIdx.x % warp_size;
  const int64_t step = width * plan.inner;

  // Whole warps take each turn of this loop, so lanes without a line still join the shuffles.
  for (int64_t item = first_item(); item - lane < lines * width; item += grid_size()) {
    const int64_t line = item / width;
    const int64_t first = plan.start_of(line) + lane % width * plan.inner;
    const int64_t end = line < lines ? plan.start_of(line) + plan.extent * plan.inner : 0;

    Real largest = -INFINITY;
    for (int64_t at = first; at < end; at += step) largest = larger(widen(x[at]), largest);
    largest = reduce_lanes(largest, width, larger);

    Real sum = 0;
    for (int64_t at = first; at < end; at += step) sum += exp(widen(x[at]) - largest);
    sum = sum_lanes(sum, width);

    for (int64_t at = first; at < end; at += step) {
      y[at] = static_cast<T>(exp(widen(x[at]) - largest) / sum);
    }
  }
}

}  // namespace

SHAPEFUZZ_KERNEL(Softmax, KERNELS_SOFTMAX("f16|bf16|f32|f64")) {
  const AxisPlan plan = plan_axis(call);
  if (call.elements("y") == 0) return;
  constexpr int64_t elements_per_lane = 8;
  int width = 1;
  while (width < warp_size && width * elements_per_lane < plan.extent) width *= 2;
  with_device_float_type(call.dtype("x"), [&]<class T>(T) {
    launch_items(softmax<T>, plan.outer * plan.inner * width, plan, width, call.in<T>("x"),
                 call.out<T>("y"));
  });
}

}  // namespace kernels
