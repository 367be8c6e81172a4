// ReduceSum, in one pass over the input: each run is summed, or added to a row of the output.

#include <cstring>

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/element_types.hpp"
#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cpu/vectors.hpp"

namespace kernels {

SHAPEFUZZ_KERNEL(ReduceSum, KERNELS_REDUCE_SUM("f32|f64|i32|i64")) {
  const Walk into_y = broadcast_walk(plan_reduction(call).kept, call.shape("x"));
  const int64_t run = into_y.run_length();
  const int64_t elements = call.elements("x");

  with_number_type(call.dtype("x"), [&]<class T>(T) {
    const VectorLoops<T>& loops = vector_loops<T>();
    const T* x = call.in<T>("x");
    T* y = call.out<T>("y");
    std::memset(y, 0, call.elements("y") * sizeof(T));
    for (int64_t start = 0; start < elements; start += run) {
      T* sums = y + into_y.offset(start);
      if (into_y.run_stride() == 0) {
        *sums += loops.sum(x + start, run);
      } else {
        loops.add({sums}, {x + start}, sums, run);
      }
    }
  });
}

SHAPEFUZZ_SHAPE_INFERENCE(ReduceSum) { call.set_shape("y", plan_reduction(call).shape); }

}  // namespace kernels
