// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: ConvTranspose(strides=[1, 1]) with n = 2, c = 1, h = 1, w = 1, o = 1, kh = 1, kw = 1, s = 1
// wrong-value: y[1, 0, 0, 0] is 0, expected 1; 1 of 2 is wrong

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({2, 1, 1, 1}, {0, 1}, {0});
  float* in0 = input<float>(2, {0, 1});  // x: f32[2, 1, 1, 1]
  float* in1 = input<float>(1, {1});  // kernel: f32[1, 1, 1, 1]
  ggml_tensor* t0 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 1, 1, 1, 2));
  ggml_tensor* t1 = holding(in1, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 1, 1, 1, 1));
  ggml_tensor* t2 = ggml_conv_transpose_2d_p0(ctx, t1, t0, 1);
  compute(t2, /*threads=*/1);
  answer(0, (float*)t2->data, {t2->ne[3], t2->ne[2], t2->ne[1], t2->ne[0]});
}
