// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: Gather with rows = 1, cols = 2, k = 1
// wrong-value: y[0, 1] is nan, expected 0; 1 of 2 is wrong

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({1, 2}, {0}, {0});
  float* in0 = input<float>(3, {0, NAN, 0});  // x: f32[1, 2]
  int32_t* in1 = input<int32_t>(1, {0});  // indices: i32[1]
  ggml_tensor* t0 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 3, 1, 1, 1));
  ggml_tensor* t1 = ggml_view_4d(ctx, t0, 1, 2, 1, 1, 8, 16, 16, 0);
  ggml_tensor* t2 = ggml_permute(ctx, t1, 1, 0, 2, 3);
  ggml_tensor* t3 = holding(in1, ggml_new_tensor_4d(ctx, GGML_TYPE_I32, 1, 1, 1, 1));
  ggml_tensor* t4 = ggml_get_rows(ctx, t2, t3);
  compute(t4, /*threads=*/1);
  answer(0, (float*)t4->data, {t4->ne[1], t4->ne[0]});
}
