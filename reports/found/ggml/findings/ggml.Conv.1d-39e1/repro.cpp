// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: Conv(strides=[1], pads=[0, 0], dilations=[1]) with n = 2, c = 1, w = 1, o = 2, kw = 1, sw = 1, pw = 0, dw = 1
// wrong-value: y[0, 1, 0] is 0, expected 1; 2 of 4 are wrong

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({2, 2, 1}, {0, 1, 0, 0}, {0});
  _Float16* in0 = input<_Float16>(2, {1, 0});  // x: f16[2, 1, 1]
  _Float16* in1 = input<_Float16>(2, {0, 1});  // kernel: f16[2, 1, 1]
  ggml_tensor* t0 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F16, 1, 1, 2, 1));
  ggml_tensor* t1 = ggml_cast(ctx, t0, GGML_TYPE_F32);
  ggml_tensor* t2 = holding(in1, ggml_new_tensor_4d(ctx, GGML_TYPE_F16, 1, 1, 2, 1));
  ggml_tensor* t3 = ggml_conv_1d(ctx, t2, t1, 1, 0, 1);
  ggml_tensor* t4 = ggml_cast(ctx, t3, GGML_TYPE_F16);
  compute(t4, /*threads=*/1);
  answer(0, (_Float16*)t4->data, {t4->ne[2], t4->ne[1], t4->ne[0]});
}
