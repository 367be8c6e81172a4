// vLLM's merging of attention states.

#include <cmath>

#include <shapefuzz/torch.hpp>

#include "attention/merge_attn_states.cu"

using shapefuzz::tensor;

static void merge(shapefuzz::Call& call, std::optional<at::Tensor> lse) {
  auto y = tensor(call, "y");
  merge_attn_states(y, lse, tensor(call, "a"), tensor(call, "a_lse").t(), tensor(call, "b"),
                    tensor(call, "b_lse").t());
}

SHAPEFUZZ_KERNEL(
    with_lse,
    "Merge(a: f16|bf16|f32[t, h, d] finite dense, a_lse: f32[t, h] no_nan layout(1, 0), b: f16|bf16|f32[t, h, d] finite dense, b_lse: f32[t, h] no_nan layout(1, 0)) -> y, lse: f32[t, h] layout(1, 0) where t > 0, h > 0, d > 0, d % 8 == 0 typical d in 128|512") {
  merge(call, tensor(call, "lse").t());
}

// An infinite lse, of either sign, marks a part that saw no keys.
SHAPEFUZZ_REFERENCE(Merge) {
  call.compute_in(shapefuzz::DType::f32);
  const auto a = call.in("a"), b = call.in("b");
  const auto y = call.out("y"), lse = call.out("lse");
  for (int64_t i = 0; i < call["t"]; ++i) {
    for (int64_t h = 0; h < call["h"]; ++h) {
      const auto p = call.in("a_lse")(i, h), s = call.in("b_lse")(i, h);
      const bool no_a = std::isinf(p.value()), no_b = std::isinf(s.value());
      if (no_a || no_b) {
        lse(i, h) = no_b ? (no_a ? -abs(p) : p) : s;
        for (int64_t j = 0; j < call["d"]; ++j) y(i, h, j) = no_b ? a(i, h, j) : b(i, h, j);
        continue;
      }
      const auto top = max(p, s), u = exp(p - top), v = exp(s - top);
      lse(i, h) = log(u + v) + top;
      for (int64_t j = 0; j < call["d"]; ++j)
        y(i, h, j) = a(i, h, j) * (u / (u + v)) + b(i, h, j) * (v / (u + v));
    }
  }
}

SHAPEFUZZ_KERNEL(
    without_lse,
    "MergeAttentionStates(a: f32[t, h, d] finite dense, a_lse: f32[t, h] finite layout(1, 0), b: f32[t, h, d] finite dense, b_lse: f32[t, h] finite layout(1, 0)) -> y where t > 0, h > 0, d > 0, d % 4 == 0") {
  merge(call, std::nullopt);
}

// The launcher checks strides. It may refuse a view, but must be right on those that it accepts.
SHAPEFUZZ_KERNEL(
    of_views,
    "MergeAttentionStates(a: f16[t, h, d] finite row_strided aligned(16), a_lse: f32[t, h] finite layout(1, 0), b: f16[t, h, d] finite row_strided aligned(16), b_lse: f32[t, h] finite layout(1, 0)) -> y row_strided aligned(16) where t > 0, h > 0, d > 0, d % 8 == 0") {
  try {
    merge(call, std::nullopt);
  } catch (const c10::Error&) {
    call.unsupported("the launcher refuses this view");
  }
}
