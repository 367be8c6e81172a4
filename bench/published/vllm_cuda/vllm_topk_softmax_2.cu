// vLLM's routing of tokens to experts, in releases that can mark a token as padding.

#include <shapefuzz/torch.hpp>

#include "moe/topk_softmax_kernels.cu"
#include "routing.hpp"
#include "stable.hpp"

using shapefuzz::stable_tensor;

SHAPEFUZZ_KERNEL(
    plain,
    "MoERouting(logits: f32[t, e] finite row_strided, k=k, renormalize=0|1) -> weights, experts" ROUTING_SIZES) {
  auto logits = stable_tensor(call, "logits"), weights = stable_tensor(call, "weights");
  auto experts = stable_tensor(call, "experts");
  auto sources = stable(at::empty_like(shapefuzz::tensor(call, "weights"), at::kInt));
  topk_softmax(weights, experts, sources, logits, call.attr("renormalize") != 0, std::nullopt,
               std::nullopt);
}

static void route(shapefuzz::Call& call) {
  const auto optional = [&](const char* name) {
    return call.has(name) ? std::optional(stable_tensor(call, name)) : std::nullopt;
  };
  const auto ids = new_ids(call);
  auto logits = stable_tensor(call, "logits"), weights = stable_tensor(call, "weights");
  auto experts = stable(ids), sources = stable_tensor(call, "sources");
  topk_softmax(weights, experts, sources, logits, call.attr("renormalize") != 0, optional("bias"),
               optional("padding"));
  shapefuzz::tensor(call, "experts").copy_(ids);
}

SHAPEFUZZ_KERNEL(
    any_logits,
    "Route(logits: f16|bf16|f32[t, e] row_strided, bias?: f32[e] in -0.5..0.5 dense, padding?: bool[t] dense" ROUTING_OUTPUTS) {
  route(call);
}

SHAPEFUZZ_KERNEL(
    wide_bias,
    "Route(logits: bf16|f32[t, e] finite row_strided, bias: f32[e] in -16..16 dense, padding?: bool[t] dense" ROUTING_OUTPUTS) {
  route(call);
}

SHAPEFUZZ_CHECK(Route) {
  for (int64_t row = 0; row < call["t"]; ++row) {
    if (!call.has("padding") || call.in_integers("padding")[row] == 0) {
      expect_routed(call, row);
      continue;
    }
    for (int64_t j = 0; j < call["k"]; ++j)
      call.expect(call.out_integers("experts")(row, j) == -1, "padding goes to no expert");
  }
}
