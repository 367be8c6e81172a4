// Add, with a thread per element.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cuda/arithmetic.cuh"
#include "kernels/cuda/launch.cuh"

namespace kernels {
namespace {

template <class T>
__global__ void add(const T* a, Walk a_walk, const T* b, Walk b_walk, T* y, int64_t elements) {
  for (int64_t at = first_item(); at < elements; at += grid_size()) {
    y[at] = static_cast<T>(widen(a[a_walk.offset(at)]) + widen(b[b_walk.offset(at)]));
  }
}

}  // namespace

SHAPEFUZZ_KERNEL(Add, KERNELS_ADD("f16|bf16|f32|f64|i32|i64")) {
  const BroadcastPlan plan = plan_broadcast(call);
  const int64_t elements = call.elements("y");
  with_device_number_type(call.dtype("a"), [&]<class T>(T) {
    launch_items(add<T>, elements, call.in<T>("a"), plan.a, call.in<T>("b"), plan.b,
                 call.out<T>("y"), elements);
  });
}

}  // namespace kernels
