// vLLM's activations.

#include <shapefuzz/torch.hpp>

#include "activation_kernels.cu"

using shapefuzz::stable_tensor;

// The launchers take the gate and the other factor side by side.
static torch::stable::Tensor joined(shapefuzz::Call& call) {
  return torch::stable::Tensor(reinterpret_cast<AtenTensorHandle>(
      new at::Tensor(at::cat({shapefuzz::tensor(call, "a"), shapefuzz::tensor(call, "b")}, 1))));
}

SHAPEFUZZ_KERNEL(silu_and_mul, "SwiGLU(a: f16|f32[t, d], b: f16|f32[t, d]) -> y where d > 0") {
  auto x = joined(call), y = stable_tensor(call, "y");
  silu_and_mul(y, x);
}

SHAPEFUZZ_KERNEL(gelu_and_mul, "GeGLU(a: f16|f32[t, d], b: f16|f32[t, d]) -> y where d > 0") {
  auto x = joined(call), y = stable_tensor(call, "y");
  gelu_and_mul(y, x);
}

SHAPEFUZZ_KERNEL(gelu_tanh_and_mul,
                 "GeGLU(a: f16|f32[t, d], b: f16|f32[t, d], approximate=tanh) -> y where d > 0") {
  auto x = joined(call), y = stable_tensor(call, "y");
  gelu_tanh_and_mul(y, x);
}

SHAPEFUZZ_KERNEL(gelu_new, "Gelu(x: f32[t, d] dense, approximate=tanh) -> y where t > 0, d > 0") {
  auto x = stable_tensor(call, "x"), y = stable_tensor(call, "y");
  gelu_new(y, x);
}
