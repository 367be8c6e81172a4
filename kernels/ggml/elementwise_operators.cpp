// Registers ggml's elementwise operators as targets.
//
// Round is left out: ggml_round is C's roundf, which takes halves away from zero, and not to even.

#include "kernels/ggml/backend.hpp"

namespace kernels::ggml {
namespace {

using Binary = Named<ggml_tensor* (*)(ggml_context*, ggml_tensor*, ggml_tensor*)>;

Row unary(const std::string& start, Unary out_of_place, Unary in_place) {
  return {start + "x: f32|f16|bf16[...] strided) -> y with maybe_in_place",
          [=](Graph& graph, Call& call) -> Results {
            return {graph.add(placed(call, out_of_place, in_place), graph.input(0))};
          }};
}

Row binary(const std::string& start, Binary out_of_place, Binary in_place) {
  return {
      start +
          "a: f32|f16|bf16[...] strided, b: f32|f16|bf16[...] strided) -> y with maybe_in_place",
      [=](Graph& graph, Call& call) -> Results {
        // ggml broadcasts only the second operand.
        Node a = graph.input(0);
        const Dims dims = dims_of(call, call.output(0).shape);
        if (dims != dims_of(call, call.shape("a")))
          a = graph.add_4d(NAMED(ggml_repeat_4d), a, dims);
        const Node b = graph.as_activations(graph.input(1));
        return {graph.add(placed(call, out_of_place, in_place), a, b)};
      },
      "", "activations=same|f32"};
}

#define BOTH(function) NAMED(function), NAMED(function##_inplace)

Results gelu(Graph& graph, Call& call) {
  return {graph.add(PLACED(call, ggml_gelu_erf), graph.input(0))};
}

// Even in f32, ggml_gelu looks its input up in a table of f16 (GGML_GELU_FP16 in vec.h), so it is
// held to that precision.
Results gelu_by_table(Graph& graph, Call& /*call*/) {
  return {graph.narrowed(graph.add(NAMED(ggml_gelu), graph.as_activations(graph.input(0))))};
}

Results leaky_relu(Graph& graph, Call& call) {
  return {graph.add(NAMED(ggml_leaky_relu), graph.input(0), call.attr<float>("alpha"),
                    is_in_place(call))};
}

Results clip(Graph& graph, Call& call) {
  const float low = call.has("min") ? call.attr<float>("min") : -INFINITY;
  const float high = call.has("max") ? call.attr<float>("max") : INFINITY;
  // ggml_clamp applies the upper limit first, and ONNX applies it last.
  if (low > high) call.unsupported("where the limits cross, ggml_clamp gives the lower one");
  // ggml.h: "in-place, returns view(a)".
  const Node x = is_in_place(call) ? graph.input(0) : graph.add(NAMED(ggml_dup), graph.input(0));
  return {graph.add(NAMED(ggml_clamp), x, low, high)};
}

Results cast(Graph& graph, Call& call) {
  return {graph.add(NAMED(ggml_cast), graph.input(0), type_of(call.output(0).dtype))};
}

[[maybe_unused]] const bool has_elementwise_operators = register_rows({
    // clang-format off
    unary("Abs(", BOTH(ggml_abs)),
    unary("Ceil(", BOTH(ggml_ceil)),
    unary("Exp(", BOTH(ggml_exp)),
    unary("Floor(", BOTH(ggml_floor)),
    unary("Log(", BOTH(ggml_log)),
    unary("Neg(", BOTH(ggml_neg)),
    unary("Relu(", BOTH(ggml_relu)),
    unary("Sigmoid(", BOTH(ggml_sigmoid)),
    unary("Sign(", BOTH(ggml_sgn)),
    unary("Softplus(", BOTH(ggml_softplus)),
    unary("Sqrt(", BOTH(ggml_sqrt)),
    unary("Tanh(", BOTH(ggml_tanh)),
    binary("Add(", BOTH(ggml_add)),
    binary("Div(", BOTH(ggml_div)),
    binary("Mul(", BOTH(ggml_mul)),
    binary("Sub(", BOTH(ggml_sub)),
    {"Cast(x: f32|f16|bf16|i32[...] strided, to=f32|f16|bf16|i32) -> y", cast},
    {"Clip(x: f32|f16[...] strided, min=*, max=*) -> y with maybe_in_place", clip},
    {"Gelu(x: f32|f16[...] strided) -> y with maybe_in_place", gelu},
    {"Gelu(x: f16[...] strided, approximate=tanh) -> y", gelu_by_table, "tanh", "activations=same|f32"},
    {"LeakyRelu(x: f32|f16[...] strided, alpha=*) -> y with maybe_in_place", leaky_relu},
    // clang-format on
});

}  // namespace
}  // namespace kernels::ggml
