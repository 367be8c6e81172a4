// vLLM's repetition penalties.

#include <shapefuzz/torch.hpp>

#include "sampler.cu"

using shapefuzz::stable_tensor;

SHAPEFUZZ_KERNEL(
    apply_repetition_penalties,
    "Penalize(logits: f32[t, v], prompt: bool[t, v], output: bool[t, v], penalty: f32[t] in 0.5..2) -> y over logits where v > 0") {
  auto logits = stable_tensor(call, "logits");
  apply_repetition_penalties_(logits, stable_tensor(call, "prompt"), stable_tensor(call, "output"),
                              stable_tensor(call, "penalty"));
}

SHAPEFUZZ_REFERENCE(Penalize) {
  for (int64_t at = 0; at < call["t"] * call["v"]; ++at) {
    if (call.in_integers("prompt")[at] == 0 && call.in_integers("output")[at] == 0) continue;
    const Real logit = call.in("logits")[at], penalty = call.in("penalty")[at / call["v"]];
    call.out("y")[at] = logit > 0 ? logit / penalty : logit * penalty;
  }
}
