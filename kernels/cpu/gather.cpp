// Gather: one copy per slice.

#include <cstring>

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"

namespace kernels {

SHAPEFUZZ_KERNEL(Gather, KERNELS_GATHER) {
  const AxisPlan plan = plan_axis(call);
  const TensorView& indices = call.tensor("indices");
  check_range(call, indices, -plan.extent, plan.extent - 1);
  if (call.elements("y") == 0) return;

  const int64_t slice_bytes = plan.inner * size_of(call.dtype("x"));
  const char* x = static_cast<const char*>(call.tensor("x").data);
  char* y = static_cast<char*>(call.tensor("y").data);
  for (int64_t outer = 0; outer < plan.outer; ++outer) {
    for (int64_t position = 0; position < indices.elements; ++position, y += slice_bytes) {
      const int64_t slice = outer * plan.extent + Indices(indices).wrapped(position, plan.extent);
      std::memcpy(y, x + slice * slice_bytes, slice_bytes);
    }
  }
}

SHAPEFUZZ_SHAPE_INFERENCE(Gather) {
  const int64_t axis = plan_axis(call).axis;
  Dims shape(before(call.shape("x"), axis));
  shape.append(call.shape("indices"));
  shape.append(from(call.shape("x"), axis + 1));
  call.set_shape("y", shape);
}

}  // namespace kernels
