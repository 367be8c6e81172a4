// SGLang's causal convolution, for Mamba's layers.

#include "mamba/causal_conv1d.cuh"
#include "tensors.hpp"

using namespace sglang;

// Convolves one channel, whose first `w - 1` values are those before the sequence.
template <class Call, class Real>
static Real convolved(Call& call, const std::vector<Real>& line, int64_t channel, int64_t at) {
  Real sum = call.has("bias") ? call.in("bias")[channel] : 0;
  for (int64_t tap = 0; tap < call["w"]; ++tap)
    sum += call.in("weight")(channel, tap) * line[at + tap];
  return call.attr("silu") != 0 ? sum * sigmoid(sum) : sum;
}

SHAPEFUZZ_KERNEL(
    causal_conv1d_fwd,
    "Prefill(x: f32[d, n] finite row_strided, weight: f32[d, w] finite dense, states: f32[m, d, w - 1] finite dense, starts: i32[b + 1] offsets(n) distinct dense, slots: i32[b] in 0..m distinct or -1 dense, resumes: bool[b] dense, bias?: f32[d] finite dense, silu=0|1) -> y over x, states2 over states where b > 0, m > 0, 0 < d < 65536, 2 <= w <= 4 typical n in 513|1025") {
  Tensors t(call);
  causal_conv1d_fwd<float, false>(t("x"), t("weight"), t.optional("bias"), t("states"), t("starts"),
                                  t("slots"), t("resumes"), call.attr("silu") != 0, -1);
}

SHAPEFUZZ_REFERENCE(Prefill) {
  const int64_t kept = call["w"] - 1;
  for (int64_t s = 0; s < call["b"]; ++s) {
    const int64_t slot = call.in_integers("slots")[s], start = call.in_integers("starts")[s];
    const int64_t length = call.in_integers("starts")[s + 1] - start;
    for (int64_t c = 0; c < call["d"] && slot >= 0; ++c) {
      std::vector<Real> line(kept, 0);
      for (int64_t i = 0; i < kept && call.in_integers("resumes")[s] != 0; ++i)
        line[i] = call.in("states")(slot, c, i);
      for (int64_t i = 0; i < length; ++i) line.push_back(call.in("x")(c, start + i));
      for (int64_t i = 0; i < length; ++i)
        call.out("y")(c, start + i) = convolved(call, line, c, i);
      for (int64_t i = 0; i < kept; ++i) call.out("states2")(slot, c, i) = line[length + i];
    }
  }
}

// With `seen`, the state is a ring, and the new values go in after that many others.
SHAPEFUZZ_KERNEL(
    causal_conv1d_update,
    "Decode(x: f32[b, d, n] finite strided, weight: f32[d, w] finite dense, states: f32[m, d, len] finite strided, slots: i32[b] in 0..m distinct or -1 dense, seen?: i32[b] in 0..1000 dense, bias?: f32[d] finite dense, silu=0|1) -> y over x, states2 over states where b > 0, m > 0, d > 0, n > 0, 2 <= w <= 4, len >= w - 1") {
  Tensors t(call);
  causal_conv1d_update<float, false>(t("x"), t("states"), t("weight"), t.optional("bias"),
                                     call.attr("silu") != 0, t.optional("seen"), t("slots"), -1);
}

SHAPEFUZZ_REFERENCE(Decode) {
  const int64_t len = call["len"], n = call["n"];
  for (int64_t s = 0; s < call["b"]; ++s) {
    const int64_t slot = call.in_integers("slots")[s];
    const int64_t oldest = call.has("seen") ? call.in_integers("seen")[s] : 0;
    const int64_t next_oldest = call.has("seen") ? oldest + n : 0;
    for (int64_t c = 0; c < call["d"] && slot >= 0; ++c) {
      std::vector<Real> line;
      for (int64_t i = 0; i < len; ++i)
        line.push_back(call.in("states")(slot, c, (oldest + i) % len));
      for (int64_t i = 0; i < n; ++i) line.push_back(call.in("x")(s, c, i));
      for (int64_t i = 0; i < n; ++i)
        call.out("y")(s, c, i) = convolved(call, line, c, len - call["w"] + 1 + i);
      for (int64_t i = 0; i < len; ++i)
        call.out("states2")(slot, c, (next_oldest + i) % len) = line[n + i];
    }
  }
}
