// vLLM's RMS norms.

#include <shapefuzz/torch.hpp>

#include "layernorm_kernels.cu"

using shapefuzz::stable_tensor;

SHAPEFUZZ_KERNEL(
    rms_norm,
    "RMSNormalization(x: f16|bf16|f32[t, d] row_strided, w: f16|bf16|f32[d] dense, epsilon=1e-6) -> y where t > 0, d > 0") {
  auto x = stable_tensor(call, "x"), y = stable_tensor(call, "y");
  rms_norm(y, x, stable_tensor(call, "w"), call.attr<double>("epsilon"));
}

SHAPEFUZZ_KERNEL(
    fused_add_rms_norm,
    "AddRMSNormalization(x: f16|bf16|f32[t, d] row_strided, r: f16|bf16|f32[t, d] dense, w: f16|bf16|f32[d] dense, epsilon=1e-6) -> y over x, sum over r where t > 0, d > 0") {
  auto x = stable_tensor(call, "x"), residual = stable_tensor(call, "r");
  fused_add_rms_norm(x, residual, stable_tensor(call, "w"), call.attr<double>("epsilon"));
}
