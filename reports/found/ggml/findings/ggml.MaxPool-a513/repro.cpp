// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: MaxPool(kernel_shape=[1, 1], strides=[1, 1], pads=[0, 0, 0, 0]) with n = 1, c = 1, h = 1, w = 1, kh = 1, kw = 1, sh = 1, sw = 1, ph = 0, pw = 0
// special-value: y[0, 0, 0, 0] is -3.4028235e+38, expected -inf; 1 of 1 is wrong

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({1, 1, 1, 1}, {-INFINITY}, {0});
  float* in0 = input<float>(1, {-INFINITY});  // x: f32[1, 1, 1, 1]
  ggml_tensor* t0 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 1, 1, 1, 1));
  ggml_tensor* t1 = ggml_pool_2d(ctx, t0, GGML_OP_POOL_MAX, 1, 1, 1, 1, 0, 0);
  compute(t1, /*threads=*/1);
  answer(0, (float*)t1->data, {t1->ne[3], t1->ne[2], t1->ne[1], t1->ne[0]});
}
