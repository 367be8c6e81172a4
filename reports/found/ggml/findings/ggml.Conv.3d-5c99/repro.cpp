// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: Conv(strides=[1, 1, 1], pads=[0, 0, 0, 0, 0, 0], dilations=[1, 1, 1]) with n = 0, c = 0, z = 1, h = 1, w = 1, o = 0, kz = 1, kh = 1, kw = 1, sz = 1, sh = 1, sw = 1, pz = 0, ph = 0, pw = 0, dz = 1, dh = 1, dw = 1
// crash: SIGFPE, Floating point exception

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({0, 0, 1, 1, 1}, {}, {});
  float* in0 = input<float>(0, {});  // x: f32[0, 0, 1, 1, 1]
  float* in1 = input<float>(0, {});  // kernel: f32[0, 0, 1, 1, 1]
  ggml_tensor* t0 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 1, 1, 1, 0));
  ggml_tensor* t1 = holding(in1, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 1, 1, 1, 0));
  ggml_tensor* t2 = ggml_conv_3d(ctx, t1, t0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1);
  compute(t2, /*threads=*/1);
  answer(0, (float*)t2->data, {0, 0, t2->ne[2], t2->ne[1], t2->ne[0]});
}
