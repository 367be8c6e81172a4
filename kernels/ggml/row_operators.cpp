// Registers ggml's reductions, normalisations and sorts as targets. ggml does them along rows,
// which are ONNX's last axis.

#include "kernels/common/input_values.hpp"
#include "kernels/ggml/backend.hpp"

namespace kernels::ggml {
namespace {

Builder of_input(Unary function) {
  return [=](Graph& graph, Call& /*call*/) -> Results {
    return {graph.add(function, graph.input(0))};
  };
}

Builder of_each_row(Unary function) {
  return [=](Graph& graph, Call& call) -> Results {
    const Node y = graph.add(function, graph.input(0));
    return {call.attr("keepdims") != 0 ? y : graph.without_dim(y, 0)};
  };
}

Results softmax(Graph& graph, Call& call) {
  return {graph.add(PLACED(call, ggml_soft_max), graph.input(0))};
}

// ggml's normalisations leave the scale and the bias to other nodes.
Results scaled_and_shifted(Graph& graph, Call& call, Node y, const Dims& weight_dims) {
  y = graph.add(PLACED(call, ggml_mul), y, graph.input(1, weight_dims));
  if (call.input_count() < 3 || call.input(2) == nullptr) return {y};
  return {graph.add(PLACED(call, ggml_add), y, graph.input(2, weight_dims))};
}

Results layer_normalization(Graph& graph, Call& call) {
  const Node y = graph.add(PLACED(call, ggml_norm), graph.input(0), call.attr<float>("epsilon"));
  return scaled_and_shifted(graph, call, y, {call["cols"], 1, 1, 1});
}

Results rms_normalization(Graph& graph, Call& call) {
  const Node y =
      graph.add(PLACED(call, ggml_rms_norm), graph.input(0), call.attr<float>("epsilon"));
  return scaled_and_shifted(graph, call, y, {call["cols"], 1, 1, 1});
}

Results group_normalization(Graph& graph, Call& call) {
  const Node y = graph.add(PLACED(call, ggml_group_norm), graph.input(0), call["groups"],
                           call.attr<float>("epsilon"));
  return scaled_and_shifted(graph, call, y, {1, 1, call.dim("x", 1), 1});
}

// ggml sorts with std::sort and std::partial_sort, and promises no order among equals.
void decline_ties(Call& call) {
  if (has_ties_along<float>(call.tensor("x"), 2))
    call.unsupported("ggml does not say how it orders equal elements");
}

// Gathers the elements of `rows` at `indices`, since ggml's sorts return only indices. It treats
// each element as a row of length 1, for ggml_get_rows. `length` names the symbol for a row's
// length.
Node picked(Graph& graph, Call& call, Node rows, const char* length, Node indices) {
  const Node cells = graph.add(NAMED(ggml_cont_4d), rows, 1, call[length], call["rows"], call["n"]);
  return graph.without_dim(graph.add(NAMED(ggml_get_rows), cells, indices), 0);
}

Results top_k(Graph& graph, Call& call) {
  decline_ties(call);
  const Node x = graph.input(0);
  const Node indices = graph.add(NAMED(ggml_top_k), x, call["count"]);
  const Node values = picked(graph, call, x, "cols", indices);
  // ggml.h: "the resulting top k indices are in no particular order".
  const Node order = graph.add(NAMED(ggml_argsort), values, NAMED(GGML_SORT_ORDER_DESC));
  return {picked(graph, call, values, "count", order),
          picked(graph, call, indices, "count", order)};
}

Results sort_rows(Graph& graph, Call& call) {
  decline_ties(call);
  const Node x = graph.input(0);
  const Node indices = graph.add(
      NAMED(ggml_argsort), x,
      call.attr("largest") != 0 ? NAMED(GGML_SORT_ORDER_DESC) : NAMED(GGML_SORT_ORDER_ASC));
  return {picked(graph, call, x, "cols", indices), indices};
}

[[maybe_unused]] const bool has_row_operators = register_rows({
    // clang-format off
    // Of equal maxima, ggml_vec_argmax_f32 keeps the last.
    {"ArgMax(x: f32[rows, cols] strided, axis=1, keepdims=0, select_last_index=1) -> y", of_input(NAMED(ggml_argmax))},
    {"CumSum(x: f32[...] strided, axis=-1) -> y", of_input(NAMED(ggml_cumsum))},
    {"ReduceMean(x: f32[...] strided, axes=[-1], keepdims=*) -> y", of_each_row(NAMED(ggml_mean))},
    {"ReduceSum(x: f32|f16|bf16[...] strided, keepdims=*) -> y", of_input(NAMED(ggml_sum))},
    {"ReduceSum(x: f32[...] strided, axes=[-1], keepdims=*) -> y", of_each_row(NAMED(ggml_sum_rows)), "rows"},
    {"Softmax(x: f32[...], axis=-1) -> y with maybe_in_place", softmax},
    {"GroupNormalization(x: f32[n, groups * c, h, w] strided, scale: f32[groups * c], bias: f32[groups * c], "
     "num_groups=groups, epsilon=1e-5|0.5) -> y with maybe_in_place where groups > 0", group_normalization},
    {"LayerNormalization(x: f32[n, heads, rows, cols] strided, scale: f32[cols], bias?: f32[cols], "
     "epsilon=1e-5|0.5) -> y with maybe_in_place", layer_normalization},
    {"RMSNormalization(x: f32[n, heads, rows, cols] strided, scale: f32[cols], epsilon=1e-5|0.5) -> y "
     "with maybe_in_place", rms_normalization},
    {"TopK(x: f32[n, rows, cols] strided, k=[count]) -> values, indices where count <= cols", top_k},
    {"TopK(x: f32[n, rows, cols] strided, k=[cols], largest=0|1) -> values, indices", sort_rows, "argsort"},
    // clang-format on
});

}  // namespace
}  // namespace kernels::ggml
