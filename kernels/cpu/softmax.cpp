// Softmax along any axis. A line that is not dense is packed first.

#include <vector>

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/element_types.hpp"
#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cpu/vectors.hpp"

namespace kernels {
namespace {

template <class T>
void softmax_lines(const AxisPlan& plan, const T* x, T* y) {
  const auto softmax = vector_loops<T>().softmax;
  if (plan.inner == 1) {
    for (int64_t start = 0; start < plan.outer * plan.extent; start += plan.extent) {
      softmax(x + start, y + start, plan.extent);
    }
    return;
  }

  std::vector<T> packed(plan.extent);
  for (int64_t line = 0; line < plan.outer * plan.inner; ++line) {
    const int64_t start = plan.start_of(line);
    for (int64_t at = 0; at < plan.extent; ++at) packed[at] = x[start + at * plan.inner];
    softmax(packed.data(), packed.data(), plan.extent);
    for (int64_t at = 0; at < plan.extent; ++at) y[start + at * plan.inner] = packed[at];
  }
}

}  // namespace

SHAPEFUZZ_KERNEL(Softmax, KERNELS_SOFTMAX("f32|f64")) {
  const AxisPlan plan = plan_axis(call);
  if (call.elements("y") == 0) return;
  with_float_type(call.dtype("x"),
                  [&]<class T>(T) { softmax_lines(plan, call.in<T>("x"), call.out<T>("y")); });
}

SHAPEFUZZ_SHAPE_INFERENCE(Softmax) {
  plan_axis(call);
  call.set_shape("y", call.shape("x"));
}

}  // namespace kernels
