// vLLM's quantization to int8.

#include <shapefuzz/torch.hpp>

#include "quantization/w8a8/int8/scaled_quant.cu"

using shapefuzz::stable_tensor;

SHAPEFUZZ_KERNEL(
    static_scaled_int8_quant,
    "QuantizeLinear(x: f32[t, d] finite, scale: f32[] in 0.001..100, output_dtype=i8) -> y where t > 0, d > 0") {
  auto y = stable_tensor(call, "y");
  static_scaled_int8_quant(y, stable_tensor(call, "x"), stable_tensor(call, "scale"), std::nullopt);
}

SHAPEFUZZ_KERNEL(
    dynamic_scaled_int8_quant,
    "QuantizeRows(x: f16|f32[t, d] finite) -> y: i8[t, d], scales: f32[t] where t > 0, d > 0") {
  auto y = stable_tensor(call, "y"), scales = stable_tensor(call, "scales");
  dynamic_scaled_int8_quant(y, stable_tensor(call, "x"), scales, std::nullopt);
}

SHAPEFUZZ_CHECK(QuantizeRows) {
  const auto x = call.in("x");
  const auto scales = call.out("scales");
  const auto y = call.out_integers("y");
  for (int64_t at = 0; at < x.size(); ++at) {
    const Real scale = scales[at / call["d"]];
    call.expect(!(abs(x[at] - scale * y[at]) > scale * 0.51 + 1e-37), "y is within half a step");
  }
}
