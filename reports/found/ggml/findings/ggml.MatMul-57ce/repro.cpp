// Exits with 3, or crashes, for as long as this fault is there.
//
// ggml 0.12.0: MatMul
// rejected-valid: shape inference refused a valid case: ggml.c:3245: GGML_ASSERT(!ggml_is_transposed(a)) failed

#include "../../../common/for_ggml.hpp"

void reproduce() {
  expect({});
  float* in0 = input<float>(0, {});  // a: f32[0]
  float* in1 = input<float>(0, {});  // b: f32[0]
  ggml_tensor* t0 = holding(in1, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 0, 1, 1, 1));
  ggml_tensor* t1 = holding(in0, ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 0, 1, 1, 1));
  ggml_tensor* t2 = ggml_mul_mat(ctx, t0, t1);
  ggml_tensor* t3 = ggml_permute(ctx, t2, 0, 3, 1, 2);
  ggml_tensor* t4 = ggml_permute(ctx, t3, 3, 0, 1, 2);
  answer_shape(0, {});
}
