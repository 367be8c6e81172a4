// After MXNet's JNI binding, which crashed whenever shape inference failed.
// The fault: the wrapper ignores the status, and reads out-parameters that were never set.

#include <cstdint>
#include <vector>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using std::int64_t;

// The library's C interface: returns 0, and lends out the shape until the next call.
int infer_sum_shape(int64_t m, int64_t n, unsigned* rank, const int64_t** dims) {
  static int64_t length = 0;
  if (m != n && m != 1 && n != 1) return -1;
  length = m == 1 ? n : m;
  *rank = 1;
  *dims = &length;
  return 0;
}

// The binding for another language.
std::vector<int64_t> sum_shape(int64_t m, int64_t n) {
  unsigned rank;
  const int64_t* dims;
  infer_sum_shape(m, n, &rank, &dims);
  std::vector<int64_t> shape;
  // NOLINTNEXTLINE(performance-inefficient-vector-operation): ranks are small.
  for (unsigned axis = 0; axis < rank; ++axis) shape.push_back(int64_t{dims[axis]});
  return shape;
}

}  // namespace

SHAPEFUZZ_KERNEL(shape_inference_ignored_status, "Add(a: f32[m], b: f32[n]) -> y with validates") {
  unsigned rank = 0;
  const int64_t* dims = nullptr;
  if (infer_sum_shape(call["m"], call["n"], &rank, &dims) != 0) call.reject("the lengths differ");
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  const int64_t a_step = call["m"] == 1 ? 0 : 1;
  const int64_t b_step = call["n"] == 1 ? 0 : 1;
  for (int64_t at = 0; at < dims[0]; ++at) y[at] = a[at * a_step] + b[at * b_step];
}

SHAPEFUZZ_SHAPE_INFERENCE(shape_inference_ignored_status) {
  call.set_shape("y", sum_shape(call["m"], call["n"]));
}
