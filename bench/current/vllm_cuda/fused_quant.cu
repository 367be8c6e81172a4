// vLLM's norms and activation that quantize their result to fp8, with scales that they choose.

#include <shapefuzz/torch.hpp>

#include "quantization/fused_kernels/fused_layernorm_dynamic_per_token_quant.cu"
#include "quantization/fused_kernels/fused_silu_mul_block_quant.cu"

using shapefuzz::stable_tensor;

// Checks a row against its exact values. The terms allow for half a step of fp8, and for f16.
template <class Call>
static void expect_row(Call& call, int64_t row, const std::vector<double>& exact) {
  const auto y = call.out("y"), scales = call.out("scales");
  const int64_t d = exact.size(), groups = scales.size() / call["t"];
  for (int64_t i = 0; i < d; ++i) {
    const double scale = scales(row, i / (d / groups)).value();
    call.expect(std::abs(exact[i] - scale * y(row, i).value()) <=
                    std::abs(exact[i]) / 15 + scale / 1000 + 1e-6,
                "y is within half a step");
  }
}

static std::optional<torch::stable::Tensor> residual(shapefuzz::Call& call) {
  if (!call.has("r")) return std::nullopt;
  return torch::stable::clone(stable_tensor(call, "r"));
}

SHAPEFUZZ_KERNEL(
    rms_norm_dynamic_per_token_quant,
    "NormRows(x: f16[t, d] in -100..100 row_strided, w: f16[d] in -4..4 dense, r?: f16[t, d] in -100..100 dense) -> y: f8e4m3[t, d], scales: f32[t, 1] where t > 0, d > 0") {
  auto y = stable_tensor(call, "y"), scales = stable_tensor(call, "scales");
  rms_norm_dynamic_per_token_quant(y, stable_tensor(call, "x"), stable_tensor(call, "w"), scales,
                                   1e-6, std::nullopt, residual(call));
}

SHAPEFUZZ_KERNEL(
    rms_norm_per_block_quant,
    "NormRows(x: f16[t, g * size] in -100..100 row_strided aligned(16), w: f16[g * size] in -4..4 dense, r?: f16[t, g * size] in -100..100 dense) -> y: f8e4m3[t, g * size], scales: f32[t, g] where t > 0, g > 0, size in 64|128 typical g in 56") {
  auto y = stable_tensor(call, "y"), scales = stable_tensor(call, "scales");
  rms_norm_per_block_quant(y, stable_tensor(call, "x"), stable_tensor(call, "w"), scales, 1e-6,
                           std::nullopt, residual(call), call["size"], false);
}

SHAPEFUZZ_CHECK(NormRows) {
  const auto x = call.in("x"), w = call.in("w");
  for (int64_t row = 0; row < call["t"]; ++row) {
    std::vector<double> exact(w.size());
    double sum = 0;
    for (int64_t i = 0; i < w.size(); ++i) {
      exact[i] = x(row, i).value() + (call.has("r") ? call.in("r")(row, i).value() : 0);
      sum += exact[i] * exact[i];
    }
    for (int64_t i = 0; i < w.size(); ++i)
      exact[i] *= w[i].value() / std::sqrt(sum / w.size() + 1e-6);
    expect_row(call, row, exact);
  }
}

SHAPEFUZZ_KERNEL(
    silu_and_mul_per_block_quant,
    "GateRows(x: f16[t, 2 * g * size] finite dense) -> y: f8e4m3[t, g * size], scales: f32[t, g] where t > 0, g > 0, size in 64|128 typical g in 16, t in 193") {
  auto y = stable_tensor(call, "y"), scales = stable_tensor(call, "scales");
  silu_and_mul_per_block_quant(y, stable_tensor(call, "x"), scales, call["size"], std::nullopt,
                               false);
}

SHAPEFUZZ_CHECK(GateRows) {
  const auto x = call.in("x");
  const int64_t d = call["g"] * call["size"];
  for (int64_t row = 0; row < call["t"]; ++row) {
    std::vector<double> exact(d);
    for (int64_t i = 0; i < d; ++i)
      exact[i] = x(row, i).value() / (1 + std::exp(-x(row, i).value())) * x(row, d + i).value();
    expect_row(call, row, exact);
  }
}
