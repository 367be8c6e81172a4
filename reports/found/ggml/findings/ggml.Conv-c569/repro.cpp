// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: Conv(strides=[1, 1], pads=[0, 0, 0, 0], dilations=[1, 1]) with n = 1, c = 1, h = 2, w = 1, o = 1, kh = 1, kw = 1, sh = 1, sw = 1, ph = 0, pw = 0, dh = 1, dw = 1
// wrong-value: y[0, 0, 1, 0] is nan, expected 0; 1 of 2 is wrong

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({1, 1, 2, 1}, {0}, {0});
  float* in0 = input<float>(3, {0, NAN, 0});  // x: f32[1, 1, 2, 1]
  float* in1 = input<float>(1, {0});  // kernel: f32[1, 1, 1, 1]
  ggml_tensor* t0 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 3, 1, 1, 1));
  ggml_tensor* t1 = ggml_view_4d(ctx, t0, 1, 2, 1, 1, 8, 16, 16, 0);
  ggml_tensor* t2 = holding(in1, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 1, 1, 1, 1));
  ggml_tensor* t3 = ggml_conv_2d(ctx, t2, t1, 1, 1, 0, 0, 1, 1);
  ggml_tensor* t4 = ggml_cast(ctx, t3, GGML_TYPE_F32);
  compute(t4, /*threads=*/1);
  answer(0, (float*)t4->data, {t4->ne[3], t4->ne[2], t4->ne[1], t4->ne[0]});
}
