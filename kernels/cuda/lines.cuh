// Kernels that work along one axis: a group of lanes, up to a whole warp, shares each line.
#pragma once

#include "kernels/common/plans.hpp"
#include "kernels/cuda/launch.cuh"

namespace kernels {

// One lane's view of a line.
struct Line {
  int64_t number;
  int64_t start;
  int64_t stride;
  int64_t length;  // Zero for a lane that has no line, and only joins the shuffles.
  int lane;        // Within the group.
  int width;       // Of the group.

  __device__ int64_t operator[](int64_t step) const { return start + step * stride; }
};

// Whole warps take each turn of the loop.
template <class Body>
__device__ void for_each_line(const AxisPlan& plan, int width, Body body) {
  const int64_t lines = plan.outer * plan.inner;
  const int lane = threadIdx.x % warp_size;
  for (int64_t item = first_item(); item - lane < lines * width; item += grid_size()) {
    const int64_t number = item / width;
    body(Line{number, plan.start_of(number), plan.inner, number < lines ? plan.extent : 0,
              lane % width, width});
  }
}

// The kernel's first parameters are the plan and the group's width.
template <class Kernel, class... Arguments>
void launch_lines(Kernel kernel, const AxisPlan& plan, const Arguments&... arguments) {
  constexpr int64_t elements_per_lane = 8;
  int width = 1;
  while (width < warp_size && width * elements_per_lane < plan.extent) width *= 2;
  launch_items(kernel, plan.outer * plan.inner * width, plan, width, arguments...);
}

}  // namespace kernels
