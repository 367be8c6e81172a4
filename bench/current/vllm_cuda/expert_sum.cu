// vLLM's sum over a token's experts.

#include <shapefuzz/torch.hpp>

#include "moe/moe_align_sum_kernels.cu"

using shapefuzz::stable_tensor;

SHAPEFUZZ_KERNEL(
    moe_sum,
    "ReduceSum(x: f16|f32[t, k, d], axes=[1], keepdims=0) -> y where t > 0, k > 0, d > 0") {
  auto x = stable_tensor(call, "x"), y = stable_tensor(call, "y");
  moe_sum(x, y, std::nullopt, std::nullopt);
}
