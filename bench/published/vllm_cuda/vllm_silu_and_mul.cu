// vLLM's SiLU of one half of a row, times the other half.

#include <shapefuzz/torch.hpp>

#include "libtorch_stable/activation_kernels.cu"

static void run(shapefuzz::Call& call) {
  auto x = shapefuzz::stable_tensor(call, "x"), y = shapefuzz::stable_tensor(call, "y");
  silu_and_mul(y, x);
}

SHAPEFUZZ_KERNEL(
    of_tokens,
    "SiluMul(x: f16|bf16|f32[t, 2 * d] dense) -> y: [t, d] where d > 0 typical d in 11008|14336") {
  run(call);
}

SHAPEFUZZ_KERNEL(of_batches,
                 "SiluMul(x: f16|bf16|f32[b, t, 2 * d] dense) -> y: [b, t, d] where d > 0") {
  run(call);
}

SHAPEFUZZ_REFERENCE(SiluMul) {
  const auto x = call.in("x");
  const auto y = call.out("y");
  const int64_t d = call["d"];
  for (int64_t i = 0; i < x.size() / 2; ++i) {
    const int64_t gate = i / d * 2 * d + i % d;
    y[i] = x[gate] * sigmoid(x[gate]) * x[gate + d];
  }
}
