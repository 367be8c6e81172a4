// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: Conv(group=1, strides=[1, 1], pads=[1, 1, 1, 1], dilations=[1, 1]) with n = 1, c = 1, h = 1, w = 1, kh = 2, kw = 3, sh = 1, sw = 1, ph = 1, pw = 1, dh = 1, dw = 1, convolution=direct
// memory: read 6 bytes past the end of kernel

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({1, 1, 2, 1}, {0}, {0});
  guard = Guard::after;
  _Float16* in0 = input<_Float16>(1, {0});  // x: f16[1, 1, 1, 1]
  _Float16* in1 = input<_Float16>(6, {0});  // kernel: f16[1, 1, 2, 3]
  ggml_tensor* t0 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F16, 1, 1, 1, 1));
  ggml_tensor* t1 = ggml_cast(ctx, t0, GGML_TYPE_F32);
  ggml_tensor* t2 = holding(in1, ggml_new_tensor_4d(ctx, GGML_TYPE_F16, 3, 2, 1, 1));
  ggml_tensor* t3 = ggml_conv_2d_dw_direct(ctx, t2, t1, 1, 1, 1, 1, 1, 1);
  ggml_tensor* t4 = ggml_cast(ctx, t3, GGML_TYPE_F16);
  compute(t4, /*threads=*/1);
  answer(0, (_Float16*)t4->data, {t4->ne[3], t4->ne[2], t4->ne[1], t4->ne[0]});
}
