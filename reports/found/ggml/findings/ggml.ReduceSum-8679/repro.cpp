// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: ReduceSum(keepdims=1)
// wrong-value: y[0] is nan, expected 0; 1 of 1 is wrong

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({1}, {0}, {0});
  float* in0 = input<float>(3, {0, NAN, 0});  // x: f32[2]
  ggml_tensor* t0 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 3, 1, 1, 1));
  ggml_tensor* t1 = ggml_view_4d(ctx, t0, 1, 2, 1, 1, 8, 16, 16, 0);
  ggml_tensor* t2 = ggml_permute(ctx, t1, 1, 0, 2, 3);
  ggml_tensor* t3 = ggml_sum(ctx, t2);
  compute(t3, /*threads=*/1);
  answer(0, (float*)t3->data, {t3->ne[0]});
}
