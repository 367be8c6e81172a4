// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: Relu
// special-value: y is 0, expected nan; 1 of 1 is wrong

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({}, {NAN}, {0});
  float* in0 = input<float>(1, {NAN});  // x: f32[]
  ggml_tensor* t0 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 1, 1, 1, 1));
  ggml_tensor* t1 = ggml_relu(ctx, t0);
  compute(t1, /*threads=*/1);
  answer(0, (float*)t1->data, {});
}
