// After Arm NN's Reshape, which crashed on a target shape that holds both 0 and -1.
// The fault: the element count is divided by the product of the other dims, even if that is 0.

#include <cstdint>
#include <cstring>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using std::int64_t;

// Whether a tensor can take this shape, in which one dim may be -1 to be inferred.
bool fits(int64_t elements, shapefuzz::Ints shape) {
  int64_t known = 1;
  int unknown_dims = 0;
  for (const int64_t dim : shape) {
    if (dim == -1) {
      ++unknown_dims;
    } else {
      known *= dim;
    }
  }
  if (unknown_dims > 1) return false;
  const int64_t inferred = unknown_dims == 1 ? elements / known : 1;
  return known * inferred == elements;
}

}  // namespace

SHAPEFUZZ_KERNEL(reshape_zero_and_minus_one,
                 "Reshape(x: f32[m, n], shape=[a - 1, b - 1], allowzero=1) -> y with validates") {
  const int64_t elements = call.elements("x");
  if (!fits(elements, call.attr_list("shape"))) call.reject("the tensor does not fit the shape");
  std::memcpy(call.out<float>("y"), call.in<float>("x"), elements * sizeof(float));
}
