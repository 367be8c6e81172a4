// vLLM's routing of tokens to experts.

#include <shapefuzz/torch.hpp>

#include "moe/topk_softmax_kernels.cu"
#include "routing.hpp"

using shapefuzz::tensor;

SHAPEFUZZ_KERNEL(
    plain,
    "MoERouting(logits: f32[t, e] finite dense, k=k, renormalize=0|1) -> weights, experts" ROUTING_SIZES) {
  auto logits = tensor(call, "logits"), weights = tensor(call, "weights");
  auto experts = tensor(call, "experts"), sources = at::empty_like(weights, at::kInt);
  topk_softmax(weights, experts, sources, logits, call.attr("renormalize") != 0, std::nullopt);
}

static void route(shapefuzz::Call& call) {
  auto logits = tensor(call, "logits"), weights = tensor(call, "weights");
  auto ids = new_ids(call), sources = tensor(call, "sources");
  std::optional<at::Tensor> bias;
  if (call.has("bias")) bias = tensor(call, "bias");
  topk_softmax(weights, ids, sources, logits, call.attr("renormalize") != 0, bias);
  tensor(call, "experts").copy_(ids);
}

SHAPEFUZZ_KERNEL(
    any_logits,
    "Route(logits: f16|bf16|f32[t, e] dense, bias?: f32[e] in -0.5..0.5 dense" ROUTING_OUTPUTS) {
  route(call);
}

SHAPEFUZZ_KERNEL(
    wide_bias,
    "Route(logits: bf16|f32[t, e] finite dense, bias: f32[e] in -16..16 dense" ROUTING_OUTPUTS) {
  route(call);
}

SHAPEFUZZ_CHECK(Route) {
  for (int64_t row = 0; row < call["t"]; ++row) expect_routed(call, row);
}
