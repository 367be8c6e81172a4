// Registers ggml's operators that copy elements as targets. For Expand, Reshape and Tile, ggml is
// given the result's dims, so its shape inference is not tested.

#include <algorithm>

#include "kernels/common/input_values.hpp"
#include "kernels/ggml/backend.hpp"

namespace kernels::ggml {
namespace {

// Converts an ONNX axis of the first input to ggml's dim number.
std::int64_t dim_of(Call& call, std::int64_t axis) {
  return axis < 0 ? -1 - axis : call.input(0)->shape.size() - 1 - axis;
}

Results concat(Graph& graph, Call& call) {
  return {graph.add(NAMED(ggml_concat), graph.input(0), graph.input(1),
                    dim_of(call, call.attr("axis")))};
}

Results repeat(Graph& graph, Call& call) {
  return {graph.add_4d(NAMED(ggml_repeat_4d), graph.input(0), dims_of(call, call.output(0).shape))};
}

Results reshape(Graph& graph, Call& call) {
  return {graph.add_4d(NAMED(ggml_cont_4d), graph.input(0), dims_of(call, call.output(0).shape))};
}

// ONNX says where each axis comes from, and ggml where each dim goes.
Results transpose(Graph& graph, Call& call) {
  const Node x = graph.input(0);
  const std::int64_t rank = call.shape("x").size();
  Dims places = {0, 1, 2, 3};
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    const std::int64_t source = call.has("perm") ? call.attr_list("perm")[axis] : rank - 1 - axis;
    places[dim_of(call, source)] = dim_of(call, axis);
  }
  return {graph.add(NAMED(ggml_cont), graph.add_4d(NAMED(ggml_permute), x, places))};
}

// Rows of floats come back as f32.
Results gather(Graph& graph, Call& call) {
  const Node y = graph.add(NAMED(ggml_get_rows), graph.input(0), graph.input(1));
  return {is_float(call.dtype("x")) ? graph.narrowed(y) : y};
}

// ggml_set_rows works in place, from rows of f32.
Results scatter(Graph& graph, Call& call) {
  // ggml.h: "undefined behavior if destination rows overlap".
  if (has_ties_along<std::int64_t>(call.tensor("indices"), 0))
    call.unsupported("ggml_set_rows may not be given a row twice");
  const Node x = is_in_place(call) ? graph.input(0) : graph.add(NAMED(ggml_dup), graph.input(0));
  return {graph.add(NAMED(ggml_set_rows), x, graph.widened(graph.input(2)),
                    graph.input(1, {call["k"], 1, 1, 1}))};
}

Results pad(Graph& graph, Call& call) {
  const Node x = graph.input(0);
  const Ints pads = call.attr_list("pads");
  const std::int64_t rank = pads.size() / 2;
  if (std::ranges::any_of(pads, [](std::int64_t amount) { return amount < 0; }))
    call.unsupported("ggml pads, and does not crop");
  Dims before{};
  Dims after{};
  std::reverse_copy(pads.begin(), pads.begin() + rank, before.begin());
  std::reverse_copy(pads.begin() + rank, pads.end(), after.begin());
  const bool wraps = call.attr_text("mode") == "wrap";
  return {graph.add(wraps ? NAMED(ggml_pad_ext_circular) : NAMED(ggml_pad_ext), x, before[0],
                    after[0], before[1], after[1], before[2], after[2], before[3], after[3])};
}

Results pad_by_reflection(Graph& graph, Call& call) {
  return {graph.add(NAMED(ggml_pad_reflect_1d), graph.input(0), call["left"], call["right"])};
}

Results triangle(Graph& graph, Call& call) {
  const bool is_upper = call.attr("upper") != 0;
  const std::int64_t diagonal = call.attr("k");
  if (diagonal == (is_upper ? -1 : 1)) call.unsupported("ggml_tri keeps nothing past the diagonal");
  const auto with_diagonal =
      is_upper ? NAMED(GGML_TRI_TYPE_UPPER_DIAG) : NAMED(GGML_TRI_TYPE_LOWER_DIAG);
  const auto strict = is_upper ? NAMED(GGML_TRI_TYPE_UPPER) : NAMED(GGML_TRI_TYPE_LOWER);
  return {graph.add(NAMED(ggml_tri), graph.input(0), diagonal == 0 ? with_diagonal : strict)};
}

Results causal_mask(Graph& graph, Call& call) {
  return {graph.add(PLACED(call, ggml_diag_mask_zero), graph.input(0), call["past"])};
}

const std::string of_any_type = "f32|f16|bf16|f64|i8|i16|i32|i64[...] strided";

[[maybe_unused]] const bool has_movement_operators = register_rows({
    // clang-format off
    {"Concat(a: " + of_any_type + ", b: " + of_any_type + ", axis=*) -> y", concat},
    {"Reshape(x: " + of_any_type + ", shape=*, allowzero=*) -> y", reshape},
    {"Transpose(x: " + of_any_type + ", perm=*) -> y", transpose},
    {"Expand(x: f32|f16|bf16|i16|i32[...] strided, shape=*) -> y", repeat},
    {"Tile(x: f32|f16|bf16|i16|i32[...] strided, repeats=*) -> y", repeat},
    // Indices start at 0 here, since both functions assert that an index is not negative.
    {"Gather(x: f32|f16|bf16|i32[rows, cols] strided, indices: i32[k] strided in 0..rows) -> y", gather},
    {"ScatterND(x: f32|f16|bf16[rows, cols] strided, indices: i64[k, 1] in 0..rows, "
     "updates: f32|f16|bf16[k, cols] strided) -> y with maybe_in_place where k <= rows", scatter},
    {"Pad(x: f32[...] strided, pads=*) -> y", pad},
    {"Pad(x: f32[...] strided, pads=*, mode=wrap) -> y", pad, "wrap"},
    {"Pad(x: f32[n, c, rows, cols], pads=[0, 0, 0, left, 0, 0, 0, right], mode=reflect) -> y "
     "where left < cols, right < cols", pad_by_reflection, "reflect"},
    {"Trilu(x: f32[n, heads, side, side], k=0|1|-1, upper=0|1) -> y", triangle},
    {"Trilu(x: f32[n, heads, rows, cols] strided, k=past, upper=0) -> y with maybe_in_place", causal_mask, "mask"},
    // clang-format on
});

}  // namespace
}  // namespace kernels::ggml
