// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: MatMul
// crash: SIGFPE, Floating point exception

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({0, 0}, {}, {});
  float* in0 = input<float>(0, {});  // a: f32[0]
  float* in1 = input<float>(0, {});  // b: f32[0, 0, 0]
  ggml_tensor* t0 = holding(in1, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 0, 0, 0, 1));
  ggml_tensor* t1 = ggml_transpose(ctx, t0);
  ggml_tensor* t2 = ggml_cont(ctx, t1);
  ggml_tensor* t3 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 0, 1, 1, 1));
  ggml_tensor* t4 = ggml_repeat_4d(ctx, t3, 0, 1, 0, 1);
  ggml_tensor* t5 = ggml_mul_mat(ctx, t2, t4);
  ggml_tensor* t6 = ggml_permute(ctx, t5, 0, 3, 1, 2);
  compute(t6, /*threads=*/1);
  answer(0, (float*)t6->data, {t6->ne[1], t6->ne[0]});
}
