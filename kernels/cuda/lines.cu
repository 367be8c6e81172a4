// Softmax, CumSum and ArgMax along any axis, with shuffles between the lanes that share a line.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/signatures.hpp"
#include "kernels/cuda/arithmetic.cuh"
#include "kernels/cuda/lines.cuh"

namespace kernels {
namespace {

template <class T>
__global__ void softmax(AxisPlan plan, int width, const T* x, T* y) {
  using Real = Accumulator<T>;
  const auto larger = [](Real left, Real right) { return left > right ? left : right; };
  for_each_line(plan, width, [&](const Line& line) {
    Real largest = -INFINITY;
    for (int64_t step = line.lane; step < line.length; step += width) {
      largest = larger(widen(x[line[step]]), largest);
    }
    largest = reduce_lanes(largest, width, larger);

    Real sum = 0;
    for (int64_t step = line.lane; step < line.length; step += width) {
      sum += exp(widen(x[line[step]]) - largest);
    }
    sum = sum_lanes(sum, width);

    for (int64_t step = line.lane; step < line.length; step += width) {
      y[line[step]] = static_cast<T>(exp(widen(x[line[step]]) - largest) / sum);
    }
  });
}

// An exclusive sum is an inclusive one of the elements a step before.
template <class T>
__global__ void running_sums(AxisPlan plan, int width, bool exclusive, bool reverse, const T* x,
                             T* y) {
  for_each_line(plan, width, [&](const Line& line) {
    const auto place = [&](int64_t step) { return line[reverse ? line.length - 1 - step : step]; };
    Accumulator<T> carried = 0;
    for (int64_t step = line.lane; step - line.lane < plan.extent; step += width) {
      const int64_t source = exclusive ? step - 1 : step;
      Accumulator<T> sum = source >= 0 && step < line.length ? widen(x[place(source)]) : 0;
      for (int distance = 1; distance < width; distance *= 2) {
        const auto earlier = __shfl_up_sync(all_lanes, sum, distance, width);
        if (line.lane >= distance) sum += earlier;
      }
      sum += carried;
      if (step < line.length) y[place(step)] = static_cast<T>(sum);
      carried = __shfl_sync(all_lanes, sum, width - 1, width);
    }
  });
}

template <class T>
__global__ void index_of_largest(AxisPlan plan, int width, bool prefers_last, const T* x,
                                 int64_t* y) {
  for_each_line(plan, width, [&](const Line& line) {
    Accumulator<T> best = 0;
    int64_t best_index = -1;
    const auto consider = [&](Accumulator<T> value, int64_t index) {
      const bool wins_a_tie = value == best && (index > best_index) == prefers_last;
      if (index < 0 || !(best_index < 0 || value > best || wins_a_tie)) return;
      best = value;
      best_index = index;
    };
    for (int64_t step = line.lane; step < line.length; step += width) {
      consider(widen(x[line[step]]), step);
    }
    for (int distance = width / 2; distance > 0; distance /= 2) {
      const auto value = __shfl_xor_sync(all_lanes, best, distance);
      consider(value, __shfl_xor_sync(all_lanes, best_index, distance));
    }
    if (line.lane == 0 && line.length > 0) y[line.number] = best_index;
  });
}

}  // namespace

SHAPEFUZZ_KERNEL(Softmax, KERNELS_SOFTMAX("f16|bf16|f32|f64")) {
  const AxisPlan plan = plan_axis(call);
  if (call.elements("y") == 0) return;
  with_device_float_type(call.dtype("x"), [&]<class T>(T) {
    launch_lines(softmax<T>, plan, call.in<T>("x"), call.out<T>("y"));
  });
}

SHAPEFUZZ_KERNEL(
    CumSum,
    KERNELS_SIGNATURE(CumSum, "x: f16|bf16|f32|f64|i32|i64[...], axis=*, exclusive=*, reverse=*")) {
  const AxisPlan plan = plan_axis(call);
  if (call.elements("y") == 0) return;
  with_device_number_type(call.dtype("x"), [&]<class T>(T) {
    launch_lines(running_sums<T>, plan, call.attr("exclusive") != 0, call.attr("reverse") != 0,
                 call.in<T>("x"), call.out<T>("y"));
  });
}

SHAPEFUZZ_KERNEL(ArgMax,
                 KERNELS_SIGNATURE(
                     ArgMax, "x: f16|bf16|f32|f64[...], axis=*, keepdims=*, select_last_index=*")) {
  const AxisPlan plan = plan_axis(call);
  if (plan.extent == 0) call.reject("an empty axis has no largest element");
  with_device_float_type(call.dtype("x"), [&]<class T>(T) {
    launch_lines(index_of_largest<T>, plan, call.attr("select_last_index") != 0, call.in<T>("x"),
                 call.out<int64_t>("y"));
  });
}

}  // namespace kernels
