// vLLM's routing of tokens to experts.

#include <shapefuzz/torch.hpp>

#include "moe/topk_softmax_kernels.cu"

using shapefuzz::stable_tensor;

SHAPEFUZZ_KERNEL(
    topk_softmax,
    "MoERouting(logits: f32[t, e] finite dense, k=k, renormalize=0|1) -> weights, experts where t > 0, 0 < k <= 8, k <= e <= 512") {
  auto logits = stable_tensor(call, "logits"), weights = stable_tensor(call, "weights"),
       experts = stable_tensor(call, "experts");
  auto rows =
      torch::stable::new_empty(weights, weights.sizes(), torch::headeronly::ScalarType::Int);
  topk_softmax(weights, experts, rows, logits, call["renormalize"] != 0, std::nullopt,
               std::nullopt);
}

SHAPEFUZZ_KERNEL(
    topk_sigmoid,
    "MoERouting(logits: f32[t, e] finite dense, k=k, scoring=sigmoid, renormalize=0|1) -> weights, experts where t > 0, 0 < k <= 8, k <= e <= 512") {
  auto logits = stable_tensor(call, "logits"), weights = stable_tensor(call, "weights"),
       experts = stable_tensor(call, "experts");
  auto rows =
      torch::stable::new_empty(weights, weights.sizes(), torch::headeronly::ScalarType::Int);
  topk_sigmoid(weights, experts, rows, logits, call["renormalize"] != 0, std::nullopt, 1,
               std::nullopt);
}
