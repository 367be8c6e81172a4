// Reshape: a dense tensor keeps its bytes.

#include <cstring>

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"

namespace kernels {

SHAPEFUZZ_KERNEL(Reshape, KERNELS_RESHAPE) {
  reshaped_dims(call);
  const TensorView& x = call.tensor("x");
  std::memcpy(call.tensor("y").data, x.data, x.elements * size_of(x.dtype));
}

SHAPEFUZZ_SHAPE_INFERENCE(Reshape) { call.set_shape("y", reshaped_dims(call)); }

}  // namespace kernels
