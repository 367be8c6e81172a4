// FlashInfer's RMS norms.

#include <shapefuzz/dlpack.hpp>

#include "csrc/norm.cu"

using shapefuzz::dl_tensor;

SHAPEFUZZ_KERNEL(
    rmsnorm,
    "RMSNormalization(x: f16|bf16[t, d] row_strided aligned(16), w: f16|bf16[d] dense, epsilon=1e-6) -> y where t > 0, d > 0") {
  rmsnorm(dl_tensor(call, "y").get(), dl_tensor(call, "x").get(), dl_tensor(call, "w").get(),
          call.attr<double>("epsilon"), false);
}

// A short search seldom reaches a row that is too long for shared memory, so one is listed.
SHAPEFUZZ_KERNEL(
    fused_add_rmsnorm,
    "AddRMSNormalization(x: f16|bf16[t, d] dense, r: f16|bf16[t, d] dense, w: f16|bf16[d] dense, epsilon=1e-6) -> y over x, sum over r where t > 0, d > 0 typical d in 8192|49152") {
  fused_add_rmsnorm(dl_tensor(call, "x").get(), dl_tensor(call, "r").get(),
                    dl_tensor(call, "w").get(), call.attr<double>("epsilon"), false);
}

// Three dims select the kernel that gives each head a warp.
SHAPEFUZZ_KERNEL(
    qk_rmsnorm,
    "RMSNormalization(x: f16[t, h, d] row_strided aligned(16), w: f16[d] dense, epsilon=1e-6) -> y where t > 0, h > 0, d > 0") {
  rmsnorm(dl_tensor(call, "y").get(), dl_tensor(call, "x").get(), dl_tensor(call, "w").get(),
          call.attr<double>("epsilon"), false);
}

SHAPEFUZZ_KERNEL(
    gemma_rmsnorm,
    "GemmaNorm(x: f16[t, d] row_strided aligned(16), w: f16[d] dense) -> y where t > 0, d > 0 with large") {
  gemma_rmsnorm(dl_tensor(call, "y").get(), dl_tensor(call, "x").get(), dl_tensor(call, "w").get(),
                1e-6, false);
}

SHAPEFUZZ_REFERENCE(GemmaNorm) {
  call.compute_in(shapefuzz::DType::f32);
  const auto x = call.in("x"), w = call.in("w");
  const auto y = call.out("y");
  const int64_t d = call["d"];
  for (int64_t row = 0; row < call["t"]; ++row) {
    Real sum = 0;
    for (int64_t i = 0; i < d; ++i) sum += x(row, i) * x(row, i);
    const Real factor = rsqrt(sum / d + 1e-6);
    for (int64_t i = 0; i < d; ++i) y(row, i) = x(row, i) * factor * (1 + w[i]);
  }
}
