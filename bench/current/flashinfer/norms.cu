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

SHAPEFUZZ_KERNEL(
    fused_add_rmsnorm,
    "AddRMSNormalization(x: f16|bf16[t, d] dense, r: f16|bf16[t, d] dense, w: f16|bf16[d] dense, epsilon=1e-6) -> y over x, sum over r where t > 0, d > 0") {
  fused_add_rmsnorm(dl_tensor(call, "x").get(), dl_tensor(call, "r").get(),
                    dl_tensor(call, "w").get(), call.attr<double>("epsilon"), false);
}
