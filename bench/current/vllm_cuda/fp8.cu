// vLLM's quantization to fp8.

#include <shapefuzz/torch.hpp>

#include "quantization/w8a8/fp8/common.cu"

using shapefuzz::stable_tensor;

SHAPEFUZZ_KERNEL(
    static_scaled_fp8_quant,
    "QuantizeLinear(x: f32[t, d] finite row_strided, scale: f32[] in 0.001..100, output_dtype=f8e4m3) -> y where t > 0, d > 0") {
  auto y = stable_tensor(call, "y");
  static_scaled_fp8_quant(y, stable_tensor(call, "x"), stable_tensor(call, "scale"), std::nullopt);
}

SHAPEFUZZ_KERNEL(
    dynamic_per_token_scaled_fp8_quant,
    "QuantizeRows(x: f16|f32[t, d] finite row_strided) -> y: f8e4m3[t, d], scales: f32[t] where t > 0, d > 0") {
  auto y = stable_tensor(call, "y"), scales = stable_tensor(call, "scales");
  dynamic_per_token_scaled_fp8_quant(y, stable_tensor(call, "x"), scales, std::nullopt);
}

SHAPEFUZZ_CHECK(QuantizeRows) {
  const auto x = call.in("x");
  const auto y = call.out("y"), scales = call.out("scales");
  for (int64_t at = 0; at < x.size(); ++at) {
    const Real scale = scales[at / call["d"]];
    call.expect(!(abs(x[at] - scale * y[at]) > abs(x[at]) / 15 + scale / 1000),
                "y is within half a step");
  }
}
