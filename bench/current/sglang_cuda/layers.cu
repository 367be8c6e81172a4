// SGLang's rotary embeddings, its gated activation, and its unpacking of AWQ's weights.

// The wrapper compiles fused_qk_norm_rope for each configuration.
#define JIT_HEAD_DIM 128
#define JIT_INTERLEAVE 0
#define JIT_YARN 0

#include "elementwise/activation.cuh"
#include "elementwise/fused_qknorm_rope.cuh"
#include "elementwise/pos_enc.cuh"
#include "gemm/awq_dequantize.cuh"
#include "tensors.hpp"

using namespace sglang;

SHAPEFUZZ_KERNEL(
    rotary_embedding,
    "Rotate(x: f16|f32[t, h * d] finite row_strided, cache: f16|f32[n, 2 * pairs] in -1..=1 dense, at: i64[t] in 0..n dense, interleaved=0|1) -> y over x where t > 0, h > 0, pairs > 0, 2 * pairs <= d") {
  Tensors t(call);
  RotaryEmbeddingKernel::run(t("at"), t("x"), std::nullopt, call["d"], t("cache"),
                             call.attr("interleaved") == 0);
}

SHAPEFUZZ_REFERENCE(Rotate) {
  const auto x = call.in("x"), cache = call.in("cache");
  const auto y = call.out("y");
  const int64_t pairs = call["pairs"];
  const bool interleaved = call.attr("interleaved") != 0;
  for (int64_t row = 0; row < call["t"]; ++row) {
    const int64_t at = call.in_integers("at")[row];
    for (int64_t head = 0; head < call["h"]; ++head) {
      for (int64_t pair = 0; pair < pairs; ++pair) {
        const int64_t i = head * call["d"] + (interleaved ? 2 * pair : pair);
        const int64_t j = i + (interleaved ? 1 : pairs);
        const Real c = cache(at, pair), s = cache(at, pairs + pair);
        y(row, i) = x(row, i) * c - x(row, j) * s;
        y(row, j) = x(row, j) * c + x(row, i) * s;
      }
    }
  }
}

SHAPEFUZZ_KERNEL(
    fused_qk_norm_rope,
    "NormAndRotate(qkv: bf16[t, (h + 2 * g) * 128] in -100..100 dense, q_weight: bf16[128] in -4..4 dense, k_weight: bf16[128] in -4..4 dense, at: i32[t] in 0..4096 dense, pairs=pairs) -> y over qkv where t > 0, 0 < g <= h <= 64, pairs in 16|32|64 with large") {
  Tensors t(call);
  fused_qk_norm_rope(t("qkv"), t("q_weight"), t("k_weight"), t("at"), call["h"], call["g"],
                     call["g"], 128, 1e-6, 1e4, 1, 1, 0, 0, 1, 2 * call["pairs"]);
}

SHAPEFUZZ_REFERENCE(NormAndRotate) {
  call.compute_in(shapefuzz::DType::f32);
  const auto x = call.in("qkv");
  const auto y = call.out("y");
  const int64_t pairs = call["pairs"];
  for (int64_t row = 0; row < call["t"]; ++row) {
    for (int64_t head = 0; head < call["h"] + call["g"]; ++head) {
      const auto weight = call.in(head < call["h"] ? "q_weight" : "k_weight");
      const int64_t first = 128 * head;
      Real sum = 0;
      for (int64_t i = 0; i < 128; ++i) sum += x(row, first + i) * x(row, first + i);
      const Real factor = rsqrt(sum / 128 + 1e-6);
      const auto normed = [&](int64_t i) { return x(row, first + i) * factor * weight[i]; };
      for (int64_t i = 2 * pairs; i < 128; ++i) y(row, first + i) = normed(i);
      for (int64_t i = 0; i < pairs; ++i) {
        const Real angle = pow(Real(1e4), Real(-i) / pairs) * call.in_integers("at")[row];
        y(row, first + i) = normed(i) * cos(angle) - normed(i + pairs) * sin(angle);
        y(row, first + i + pairs) = normed(i + pairs) * cos(angle) + normed(i) * sin(angle);
      }
    }
  }
}

SHAPEFUZZ_KERNEL(silu_and_mul, "Gate(x: bf16[t, 16 * d] dense) -> y: [t, 8 * d] where d > 0") {
  Tensors t(call);
  ActivationKernel<bf16_t, false, false>::run_activation(t("x"), t("y"), "silu");
}

SHAPEFUZZ_REFERENCE(Gate) {
  const auto x = call.in("x");
  const auto y = call.out("y");
  const int64_t d = 8 * call["d"];
  for (int64_t row = 0; row < call["t"]; ++row)
    for (int64_t i = 0; i < d; ++i) y(row, i) = x(row, i) * sigmoid(x(row, i)) * x(row, d + i);
}

SHAPEFUZZ_KERNEL(
    awq_dequantize,
    "Unpack(scales: f16|bf16[g, 8 * n] finite dense, weights: i32[g * size, n] dense, zeros: i32[g, n] dense) -> y: [g * size, 8 * n] where g > 0, n > 0, size in 32|128") {
  Tensors t(call);
  const auto run = call.dtype("scales") == "f16" ? awq_dequantize<fp16_t> : awq_dequantize<bf16_t>;
  run(t("y"), t("weights"), t("scales"), t("zeros"));
}

// A word has the even columns in its low half, and the odd ones in its high half.
SHAPEFUZZ_REFERENCE(Unpack) {
  const auto weights = call.in_integers("weights"), zeros = call.in_integers("zeros");
  const auto scales = call.in("scales");
  const auto y = call.out("y");
  for (int64_t row = 0; row < call["g"] * call["size"]; ++row) {
    const int64_t group = row / call["size"];
    for (int64_t i = 0; i < 8 * call["n"]; ++i) {
      const int shift = i % 2 * 16 + i % 8 / 2 * 4;
      const int64_t steps =
          (weights(row, i / 8) >> shift & 15) - (zeros(group, i / 8) >> shift & 15);
      y(row, i) = scales(group, i) * steps;
    }
  }
}
