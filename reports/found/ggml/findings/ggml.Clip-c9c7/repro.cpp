// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: Clip
// special-value: y is inf, expected nan; 1 of 1 is wrong

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({}, {NAN}, {0});
  float* in0 = input<float>(1, {NAN});  // x: f32[]
  ggml_tensor* t0 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 1, 1, 1, 1));
  ggml_tensor* t1 = ggml_dup(ctx, t0);
  ggml_tensor* t2 = ggml_clamp(ctx, t1, -INFINITY, INFINITY);
  compute(t2, /*threads=*/1);
  answer(0, (float*)t2->data, {});
}
