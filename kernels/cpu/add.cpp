// Add, as vector loops over the longest runs that both operands have.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/element_types.hpp"
#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cpu/vectors.hpp"

namespace kernels {

SHAPEFUZZ_KERNEL(Add, KERNELS_ADD("f32|f64|i32|i64")) {
  const BroadcastPlan plan = plan_broadcast(call);
  const int64_t elements = call.elements("y");
  // Both runs are products of trailing dims, so the shorter divides the longer.
  const int64_t run =
      plan.a.run_length() < plan.b.run_length() ? plan.a.run_length() : plan.b.run_length();

  with_number_type(call.dtype("a"), [&]<class T>(T) {
    const auto add = vector_loops<T>().add;
    const T* a = call.in<T>("a");
    const T* b = call.in<T>("b");
    T* y = call.out<T>("y");
    for (int64_t start = 0; start < elements; start += run) {
      add({a + plan.a.offset(start), plan.a.run_stride() == 0},
          {b + plan.b.offset(start), plan.b.run_stride() == 0}, y + start, run);
    }
  });
}

SHAPEFUZZ_SHAPE_INFERENCE(Add) { call.set_shape("y", plan_broadcast(call).shape); }

}  // namespace kernels
