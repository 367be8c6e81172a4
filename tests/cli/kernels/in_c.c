// Kernels that use only the C boundary. Both share one function, and differ in their user pointer.

#include <shapefuzz/c_api.h>

struct settings {
  // From this length on, the last element is left without its sign changed.
  int64_t first_wrong_length;
};

static void negate(void* user, shapefuzz_call* call) {
  const int64_t n = shapefuzz_symbol(call, "n");
  if (shapefuzz_dtype(call, "x")[1] == '6') {
    shapefuzz_unsupported(call, "there is no f64 version");
    return;
  }
  if (!shapefuzz_set_shape(call, "y", &n, shapefuzz_rank(call, "x"))) return;
  const float* x = shapefuzz_in(call, "x", sizeof(float));
  float* y = shapefuzz_out(call, "y", sizeof(float));
  for (int64_t i = 0; i < shapefuzz_dim(call, "x", -1); ++i) y[i] = -x[i];
  if (n >= ((const struct settings*)user)->first_wrong_length) y[n - 1] = x[n - 1];
}

static void refuse_long(void* user, shapefuzz_call* call) {
  if (shapefuzz_symbol(call, "n") > 8) {
    shapefuzz_reject(call, "too long");
    return;
  }
  negate(user, call);
}

__attribute__((constructor)) static void declare(void) {
  static struct settings right = {INT64_MAX};
  static struct settings faulty = {21};
  const char* signature = "Neg(x: f32|f64[n]) -> y";
  shapefuzz_register_target(
      &(shapefuzz_target){.name = "right", .signature = signature, .user = &right, .run = negate});
  shapefuzz_register_target(&(shapefuzz_target){
      .name = "faulty", .signature = signature, .user = &faulty, .run = negate});
  shapefuzz_register_target(&(shapefuzz_target){
      .name = "refuses", .signature = signature, .user = &right, .run = refuse_long});
}
