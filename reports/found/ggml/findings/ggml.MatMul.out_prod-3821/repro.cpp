// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: MatMul with p = 0, q = 0, m = 0, k = 0, n = 0
// crash: SIGFPE, Floating point exception

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({0, 0, 0, 0}, {}, {});
  float* in0 = input<float>(0, {});  // a: f32[0, 0, 0, 0]
  float* in1 = input<float>(0, {});  // b: f32[0, 0, 0]
  ggml_tensor* t0 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 0, 0, 0, 0));
  ggml_tensor* t1 = ggml_transpose(ctx, t0);
  ggml_tensor* t2 = holding(in1, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 0, 0, 0, 1));
  ggml_tensor* t3 = ggml_out_prod(ctx, t2, t1);
  compute(t3, /*threads=*/1);
  answer(0, (float*)t3->data, {t3->ne[3], t3->ne[2], t3->ne[1], t3->ne[0]});
}
