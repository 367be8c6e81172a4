// vLLM's norm of queries and keys, fused with their rotary embedding.

#include <shapefuzz/torch.hpp>

#include "fused_qknorm_rope_kernel.cu"

using shapefuzz::stable_tensor;

// On sm_90 the launcher gives a warp more heads as the batch grows. The variant forces that.
SHAPEFUZZ_KERNEL(
    fused_qk_norm_rope,
    "NormAndRotate(qkv: bf16[t, (h + 2 * g) * d] in -100..100 dense, q_weight: bf16[d] in -4..4 dense, k_weight: bf16[d] in -4..4 dense, cache: bf16[n, 2 * pairs] in -1..=1 dense, at: i64[t] in 0..n dense, interleaved=0|1) -> y over qkv where t > 0, 0 < g <= h <= 64, d in 64|128|256, pairs in 10|16|24|32|64, 2 * pairs <= d varying heads_per_warp=1|2|4|8") {
  auto qkv = stable_tensor(call, "qkv"), q_weight = stable_tensor(call, "q_weight"),
       k_weight = stable_tensor(call, "k_weight");
  fused_qk_norm_rope(qkv, call["h"], call["g"], call["g"], call["d"], 1e-6, q_weight, k_weight,
                     stable_tensor(call, "cache"), call.attr("interleaved") == 0,
                     stable_tensor(call, "at"), call.attr("heads_per_warp"));
}

SHAPEFUZZ_REFERENCE(NormAndRotate) {
  call.compute_in(shapefuzz::DType::f32);
  const auto x = call.in("qkv"), cache = call.in("cache");
  const auto y = call.out("y");
  const int64_t pairs = call["pairs"], d = call["d"];
  const bool interleaved = call.attr("interleaved") != 0;
  for (int64_t row = 0; row < call["t"]; ++row) {
    const int64_t at = call.in_integers("at")[row];
    for (int64_t head = 0; head < call["h"] + call["g"]; ++head) {
      const auto weight = call.in(head < call["h"] ? "q_weight" : "k_weight");
      const int64_t first = d * head;
      Real sum = 0;
      for (int64_t i = 0; i < d; ++i) sum += x(row, first + i) * x(row, first + i);
      const Real factor = rsqrt(sum / d + 1e-6);
      const auto normed = [&](int64_t i) { return x(row, first + i) * factor * weight[i]; };
      for (int64_t i = 2 * pairs; i < d; ++i) y(row, first + i) = normed(i);
      for (int64_t pair = 0; pair < pairs; ++pair) {
        const int64_t i = interleaved ? 2 * pair : pair, j = i + (interleaved ? 1 : pairs);
        const Real c = cache(at, pair), s = cache(at, pairs + pair);
        y(row, first + i) = normed(i) * c - normed(j) * s;
        y(row, first + j) = normed(j) * c + normed(i) * s;
      }
    }
  }
}
