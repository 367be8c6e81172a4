// Registers PyTorch's elementwise operators as targets.

#include "kernels/torch/recipes.hpp"
#include "kernels/torch/table.hpp"

namespace kernels::pytorch {
namespace {

Recipe unary(const char* name) {
  return [name](Program& p) { p.finish(name, {p.in(0)}); };
}

bool takes_as_number(const Program& p, int input) {
  return p.variants.passes_numbers && p.rank(input) == 0;
}

void finish_binary(Program& p, const std::string& name, const char* suffix = "",
                   Keywords keywords = {}) {
  const bool is_number = takes_as_number(p, 1);
  p.finish(name + (is_number ? ".Scalar" : ".Tensor") + suffix,
           {p.in(0), is_number ? number_in(p, 1) : p.in(1)}, std::move(keywords));
}

Recipe binary(const char* name) {
  return [name](Program& p) { finish_binary(p, name); };
}

void divide(Program& p) {
  if (is_float(p.dtype())) return finish_binary(p, "div");
  finish_binary(p, "div", "_mode", {{"rounding_mode", "trunc"}});
}

void modulo(Program& p) {
  p.decline_if(is_float(p.dtype()) && !p.flag("fmod"), "torch.remainder takes floats");
  finish_binary(p, p.flag("fmod") ? "fmod" : "remainder");
}

// PyTorch's type promotion may pick the exponent's type, and ONNX keeps that of the base.
void power(Program& p) {
  if (p.dtype(0) == p.dtype(1)) {
    // PyTorch's Pow.cpp makes this check even if the base is empty.
    p.may_refuse_if(
        takes_as_number(p, 1) && !is_float(p.dtype()) && std::get<int64_t>(number_in(p, 1)) < 0,
        "torch.pow takes no integer to a negative number");
    return takes_as_number(p, 1) ? p.finish("pow.Tensor_Scalar", {p.in(0), number_in(p, 1)})
                                 : p.finish("pow.Tensor_Tensor", {p.in(0), p.in(1)});
  }
  const DType wide = is_float(p.dtype(0)) || is_float(p.dtype(1)) ? DType::f64 : DType::i64;
  const Value result =
      p.aten("pow.Tensor_Tensor", {cast(p, p.in(0), wide), cast(p, p.in(1), wide)});
  p.answer({cast(p, result, p.dtype(0))});
}

Recipe extreme(const char* name) {
  return [name](Program& p) {
    const int last = p.input_count() - 1;
    Value best = p.in(0);
    for (int input = 1; input < last; ++input) best = p.aten(name, {best, p.in(input)});
    p.finish(name, {best, p.in(last)});
  };
}

void clip(Program& p) {
  p.may_refuse_if(!p.has(1) && !p.has(2), "torch.clamp needs a limit");
  const auto limit = [&](int input) -> Argument {
    if (!p.has(input)) return None();
    p.decline_if(p.rank(input) > 0, "torch.clamp broadcasts its limits");
    return takes_as_number(p, input) ? number_in(p, input) : p.in(input);
  };
  p.finish(p.variants.passes_numbers ? "clamp" : "clamp.Tensor", {p.in(0), limit(1), limit(2)});
}

// PyTorch's softplus returns x itself above a threshold. The default of 20 is not exact enough for
// f64.
void softplus(Program& p) { p.finish("softplus", {p.in(0), 1, p.dtype() == DType::f64 ? 40 : 20}); }

void gelu(Program& p) {
  p.finish("gelu", {p.in(0)}, {{"approximate", p.call.attr_text("approximate")}});
}

void leaky_relu(Program& p) { p.finish("leaky_relu", {p.in(0), p.call.attr<double>("alpha")}); }

void elu(Program& p) { p.finish("elu", {p.in(0), p.call.attr<double>("alpha")}); }

void celu(Program& p) { p.finish("celu", {p.in(0), p.call.attr<double>("alpha")}); }

void where(Program& p) { p.finish("where.self", {p.in(0), p.in(1), p.in(2)}); }

void convert(Program& p) {
  p.decline_if(!p.has_valid_shapes(), "PyTorch cannot be given what is not a type");
  p.answer({cast(p, p.in(0), p.output().dtype)});
}

constexpr int usual = takes_out | in_place;

[[maybe_unused]] const bool has_elementwise_operators = register_rows({
    // clang-format off
    {"Abs(*)", unary("abs"), usual},
    {"Add(*)", binary("add"), usual | takes_numbers},
    {"Cast(*)", convert},
    {"Ceil(*)", unary("ceil"), usual},
    {"Clip(*)", clip, usual | takes_numbers},
    {"Div(*)", divide, usual | takes_numbers},
    {"Equal(*)", binary("eq"), usual | takes_numbers},
    {"Erf(*)", unary("erf"), usual},
    {"Exp(*)", unary("exp"), usual},
    {"Floor(*)", unary("floor"), usual},
    {"Gelu(*)", gelu, usual | onednn},
    {"LeakyRelu(*)", leaky_relu, usual},
    {"Less(*)", binary("lt"), takes_out | takes_numbers},
    {"Log(*)", unary("log"), usual},
    {"Max(*)", extreme("maximum"), usual},
    {"Min(*)", extreme("minimum"), usual},
    {"Mod(*)", modulo, usual | takes_numbers},
    {"Mul(*)", binary("mul"), usual | takes_numbers},
    {"Neg(*)", unary("neg"), usual},
    {"Pow(*)", power, usual | takes_numbers},
    {"Reciprocal(*)", unary("reciprocal"), usual},
    {"Relu(*)", unary("relu"), usual},
    {"Round(*)", unary("round"), usual},
    {"Sigmoid(*)", unary("sigmoid"), usual},
    {"Sign(*)", unary("sign"), usual},
    {"Softplus(*)", softplus, usual},
    {"Sqrt(*)", unary("sqrt"), usual},
    {"Sub(*)", binary("sub"), usual | takes_numbers},
    {"Tanh(*)", unary("tanh"), usual},
    {"Where(*)", where, takes_out},
    {"Celu(*)", celu, usual},
    {"Cos(*)", unary("cos"), usual},
    {"Elu(*)", elu, usual},
    {"Expm1(*)", unary("expm1"), usual},
    {"HardSwish(*)", unary("hardswish"), usual},
    {"Log1p(*)", unary("log1p"), usual},
    {"Mish(*)", unary("mish"), usual},
    {"Sin(*)", unary("sin"), usual},
    {"Swish(x: float[...]) -> y", unary("silu"), usual},

    {"Div(a: float[...], b: float[...]) -> y backward(dy) -> da, db", divide},
    {"Elu(x: float[...], alpha=*) -> y backward(dy) -> dx", elu},
    {"Gelu(x: float[...], approximate=*) -> y backward(dy) -> dx", gelu, onednn},
    {"Mish(x: float[...]) -> y backward(dy) -> dx", unary("mish")},
    {"Mul(a: float[...], b: float[...]) -> y backward(dy) -> da, db", binary("mul")},
    {"Sigmoid(x: float[...]) -> y backward(dy) -> dx", unary("sigmoid")},
    {"Swish(x: float[...]) -> y backward(dy) -> dx", unary("silu")},
    {"Tanh(x: float[...]) -> y backward(dy) -> dx", unary("tanh")},
    // clang-format on
});

}  // namespace
}  // namespace kernels::pytorch
