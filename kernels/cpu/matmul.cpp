// MatMul, as a tiled product per matrix of the batch.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/element_types.hpp"
#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cpu/vectors.hpp"

namespace kernels {

SHAPEFUZZ_KERNEL(MatMul, KERNELS_MATMUL("f32|f64")) {
  const MatMulPlan plan = plan_matmul(call);
  if (call.elements("y") == 0) return;

  with_float_type(call.dtype("a"), [&]<class T>(T) {
    const auto multiply = vector_loops<T>().multiply;
    const T* a = call.in<T>("a");
    const T* b = call.in<T>("b");
    T* y = call.out<T>("y");
    for (int64_t batch = 0; batch < plan.batches; ++batch) {
      multiply(a + plan.a.offset(batch) * plan.rows * plan.depth,
               b + plan.b.offset(batch) * plan.depth * plan.cols, y + batch * plan.rows * plan.cols,
               plan.rows, plan.depth, plan.cols);
    }
  });
}

SHAPEFUZZ_SHAPE_INFERENCE(MatMul) { call.set_shape("y", plan_matmul(call).shape); }

}  // namespace kernels
