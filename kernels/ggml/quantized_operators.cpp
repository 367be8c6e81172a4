// Registers ggml's block types as targets: Q8_0, Q4_0 and MXFP4.

#include "kernels/ggml/backend.hpp"

namespace kernels::ggml {
namespace {

// ggml would quantize float activations to Q8_0 first. They are given in that type, so that the
// product has one right answer.
Results product(Graph& graph, Call& /*call*/) {
  const Node weights = graph.blocks(1, 2);
  return {graph.add(NAMED(ggml_mul_mat), weights, graph.blocks(0, 4))};
}

Results dequantize(Graph& graph, Call& /*call*/) {
  return {graph.add(NAMED(ggml_cast), graph.blocks(0, 1), NAMED(GGML_TYPE_F32))};
}

// ggml's quantizers never write -128, and its dot products rely on that.
const std::string q8_0 = "i8[n, 32 * g] in -127..=127, scale: f16[n, g]";
const std::string q4_0 = "i4[n, 32 * g], scale: f16[n, g]";
const std::string mxfp4 = "f4e2m1[n, 32 * g], scale: f8e8m0[n, g]";

std::string product_with(const std::string& weights) {
  return "BlockScaledMatMul(a: i8[m, 32 * g] in -127..=127, b: " + weights +
         ", a_scale: f16[m, g]) -> y where g > 0";
}

std::string dequantizing(const std::string& weights) {
  return "DequantizeLinear(x: " + weights +
         ", axis=1, block_size=32, output_dtype=f32) -> y where g > 0";
}

[[maybe_unused]] const bool has_quantized_operators = register_rows({
    {product_with(q8_0), product, "q8_0"},
    {product_with(q4_0), product, "q4_0"},
    {product_with(mxfp4), product, "mxfp4"},
    {dequantizing(q8_0), dequantize, "q8_0"},
    {dequantizing(q4_0), dequantize, "q4_0"},
    {dequantizing(mxfp4), dequantize, "mxfp4"},
});

}  // namespace
}  // namespace kernels::ggml
