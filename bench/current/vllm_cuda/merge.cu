// vLLM's merging of attention states.

#include <shapefuzz/torch.hpp>

#include "attention/merge_attn_states.cu"

using shapefuzz::stable_tensor;

SHAPEFUZZ_KERNEL(
    merge_attn_states,
    "MergeAttentionStates(a: f16[t, h, d] finite dense, a_lse: f32[t, h] finite layout(1, 0), b: f16[t, h, d] finite dense, b_lse: f32[t, h] finite layout(1, 0)) -> y where t > 0, h > 0, d in 32|64|128") {
  const auto lse = [&](const char* name) {
    return torch::stable::transpose(stable_tensor(call, name), 0, 1);
  };
  auto y = stable_tensor(call, "y");
  merge_attn_states(y, std::nullopt, stable_tensor(call, "a"), lse("a_lse"),
                    stable_tensor(call, "b"), lse("b_lse"), std::nullopt, std::nullopt);
}
