// Registers ggml's matrix products and attention as targets. ggml_mul_mat(w, x) is x times the
// transpose of w, in f32, and its first operand is called the weights.

#include "kernels/ggml/backend.hpp"

namespace kernels::ggml {
namespace {

Results matmul(Graph& graph, Call& call) {
  const bool is_a_vector = call.shape("a").size() == 1;
  const bool is_b_vector = call.shape("b").size() == 1;

  Node b = graph.input(1);
  if (!is_b_vector) {
    b = graph.add(NAMED(ggml_transpose), b);
    // ggml_mul_mat asserts that the rows of its weights are contiguous.
    if (call.stride("b", -2) != 1 || call.dim("b", -2) == 1 || call.elements("b") == 0)
      b = graph.add(NAMED(ggml_cont), b);
  }

  // ggml_mul_mat broadcasts only its weights, so `a` is repeated explicitly.
  Node a = graph.input(0);
  const Dims a_dims = dims_of(call, call.shape("a"));
  const Dims b_dims = dims_of(call, call.shape("b"));
  Dims dims = a_dims;
  for (const int dim : {2, 3}) {
    if (dims[dim] == 1) dims[dim] = b_dims[dim];
  }
  if (dims != a_dims) a = graph.add_4d(NAMED(ggml_repeat_4d), a, dims);

  Node y = graph.narrowed(graph.add(NAMED(ggml_mul_mat), b, graph.as_activations(a)));
  if (is_a_vector) y = graph.without_dim(y, 1);
  return {is_b_vector ? graph.without_dim(y, 0) : y};
}

Results outer_products(Graph& graph, Call& /*call*/) {
  const Node a = graph.add(NAMED(ggml_transpose), graph.input(0));
  return {graph.add(NAMED(ggml_out_prod), graph.input(1), a)};
}

Results gemm(Graph& graph, Call& call) {
  const Node a = graph.as_activations(graph.input(0));
  Node y = graph.add(NAMED(ggml_mul_mat), graph.input(1), a);
  if (const auto alpha = call.attr<float>("alpha"); alpha != 1)
    y = graph.add(NAMED(ggml_scale), y, alpha);
  if (call.has("c")) y = graph.add(NAMED(ggml_add), y, graph.widened(graph.input(2)));
  return {graph.narrowed(y)};
}

float scale_of(Call& call) { return 1 / std::sqrt(static_cast<float>(call["depth"])); }

Node mask_of(Graph& graph, Call& call) { return call.has("mask") ? graph.input(3) : Node(); }

Results flash_attention(Graph& graph, Call& call) {
  const Node q = graph.as_activations(graph.input(0));
  const Node y = graph.add(NAMED(ggml_flash_attn_ext), q, graph.input(1), graph.input(2),
                           mask_of(graph, call), scale_of(call), 0.0F, call.attr<float>("softcap"));
  // According to ggml.h, the result has the axes of heads and queries swapped.
  const Node by_head = graph.add(NAMED(ggml_permute), y, 0, 2, 1, 3);
  return {graph.narrowed(graph.add(NAMED(ggml_cont), by_head))};
}

Results attention_by_softmax(Graph& graph, Call& call) {
  const Node scores = graph.add(NAMED(ggml_mul_mat), graph.input(1), graph.input(0));
  const Node weights =
      graph.add(NAMED(ggml_soft_max_ext), scores, mask_of(graph, call), scale_of(call), 0.0F);
  const Node v = graph.add(NAMED(ggml_cont), graph.add(NAMED(ggml_transpose), graph.input(2)));
  return {graph.add(NAMED(ggml_mul_mat), v, weights)};
}

std::string attention_inputs(const std::string& types) {
  return "q: " + types + "[n, heads * group, queries, depth] strided, k: " + types +
         "[n, heads, keys, depth] strided, v: " + types + "[n, heads, keys, value_depth] strided, ";
}

const std::string flash_rest = "mask?: f16[queries, keys], softcap=0|2) -> y";
const std::string with_heads = " where heads > 0, group > 0, depth > 0";

[[maybe_unused]] const bool has_product_operators = register_rows({
    // clang-format off
    {"MatMul(a: f32|f16|bf16[...] strided, b: f32|f16|bf16[...] strided) -> y", matmul, "", "activations=same|f32"},
    {"MatMul(a: f32[p, q, m, k] strided, b: f32[q, k, n] strided) -> y", outer_products, "out_prod"},
    {"Gemm(a: f32|f16|bf16[m, k] strided, b: f32|f16|bf16[n, k] strided, c?: f32|f16|bf16[n], transB=1, alpha=1|0.5) -> y",
     gemm, "", "activations=same|f32"},
    {"Attention(" + attention_inputs("f32|bf16") + flash_rest + with_heads,
     flash_attention, "", "activations=f32|same seldom"},
    // Values of f16 are summed in f16 (VKQ16 in ops.cpp).
    {"Attention(" + attention_inputs("f16") + flash_rest + " with narrow_accumulator" + with_heads,
     flash_attention, "f16", "activations=f32|same seldom"},
    // A plain softmax of a row that is all masked is NaN, where ONNX's Attention has zeros.
    {"Attention(" + attention_inputs("f32") + "mask?: f32|f16[queries, keys] finite) -> y" + with_heads,
     attention_by_softmax, "softmax"},
    // clang-format on
});

}  // namespace
}  // namespace kernels::ggml
