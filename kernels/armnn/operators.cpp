// Lists and registers the operators of Arm NN's TFLite parser that are tested, under their ONNX
// names.
//
// Types are those that the parser and CpuRef both have (RefLayerSupport.cpp). i8, u8 and i16 are
// quantized, so they are left out where the result would be rounded.

#include <fmt/format.h>

#include "kernels/armnn/backend.hpp"
#include "kernels/armnn/translations.hpp"

namespace kernels::arm_nn {
namespace {

constexpr const char* common_variants =
    "armnn_buffers=imported|copied, armnn_shapes=declared|inferred, constants=none|weights|all";
// The debug layer is the same after any operator, so only a few operators are tested with it.
constexpr const char* with_debugging = "armnn_optimizer=plain|import|debug";

struct Row {
  // {0} stands for f32 and the quantized types, and {1} for those and i32.
  const char* signature;
  Translation translate;
  const char* form = "";
  const char* variants = "armnn_optimizer=plain|import";
};

Plan plain(Planner& plan, lite::Symbol code, lite::Symbol table = {},
           std::vector<lite::Option> options = {}) {
  return plan.op(code, table, std::move(options)).operands().outputs();
}

Plan divide(Planner& plan) { return plain(plan, {"DIV", 42}, {"DivOptions", 29}); }

// Most rows declare `validates`, since the parser, the layers and the workloads all check shapes
// and options and throw. Nothing checks values, so integer Div does not declare it and gets no
// zeros.
const Row rows[] = {
    // clang-format off
    {"Add(a: {1}[...], b: {1}[...]) -> y with validates",
     [](Planner& plan) { return plain(plan, {"ADD", 0}, {"AddOptions", 11}); }, "", with_debugging},
    {"AveragePool(x: f32[...], kernel_shape=*, strides=*, auto_pad=VALID|SAME_UPPER) -> y with validates",
     [](Planner& plan) { return pool(plan, {"AVERAGE_POOL_2D", 1}); }},
    {"Cast(x: u8|i8|i16[...], to=f32) -> y",
     [](Planner& plan) { return plain(plan, {"DEQUANTIZE", 6}); }},
    {"Clip(x: {0}[...], min=0, max=6) -> y",
     [](Planner& plan) { return plan.op({"RELU6", 21}).operand(0).outputs(); }},
    {"Concat(*) with validates", concatenation},
    {"Conv(x: f32[...], w: f32[...], bias?: f32[...], strides=*, dilations=*, auto_pad=VALID|SAME_UPPER) -> y with validates",
     convolution},
    {"Conv(x: f32[n, c, height, width], w: f32[c * multiplier, 1, kh, kw], bias?: f32[c * multiplier], group=c, "
     "strides=[sh, sw], dilations=[dh, dw], auto_pad=VALID|SAME_UPPER) -> y with validates",
     depthwise_convolution, "depthwise"},
    {"ConvTranspose(x: f32[...], w: f32[...], strides=*, output_padding=*, auto_pad=VALID|SAME_UPPER) -> y",
     transposed_convolution},
    {"Div(a: f32[...], b: f32[...]) -> y with validates", divide},
    {"Div(a: i32[...], b: i32[...]) -> y", divide, "i32"},
    {"Exp(x: f32[...]) -> y",
     [](Planner& plan) { return plain(plan, {"EXP", 47}); }},
    {"Gemm(a: f32[...], b: f32[...], c?: f32[...], transB=*) -> y with validates", gemm},
    {"LeakyRelu(x: f32[...], alpha=*) -> y",
     [](Planner& plan) { return plain(plan, {"LEAKY_RELU", 98}, {"LeakyReluOptions", 75}, {{{"alpha", 0}, plan.call.attr<float>("alpha")}}); }},
    {"MatMul(a: f32[...], b: f32[...]) -> y with validates", matmul},
    {"Max(a: {1}[...], b: {1}[...]) -> y with validates",
     [](Planner& plan) { return plain(plan, {"MAXIMUM", 55}); }},
    {"MaxPool(x: f32|u8|i8[...], kernel_shape=*, strides=*, auto_pad=VALID|SAME_UPPER) -> y with validates",
     [](Planner& plan) { return pool(plan, {"MAX_POOL_2D", 17}); }},
    {"Min(a: {1}[...], b: {1}[...]) -> y with validates",
     [](Planner& plan) { return plain(plan, {"MINIMUM", 57}); }},
    {"Mul(a: {1}[...], b: {1}[...]) -> y with validates",
     [](Planner& plan) { return plain(plan, {"MUL", 18}, {"MulOptions", 21}); }},
    {"Neg(x: f32|i8|i16|i32[...]) -> y",
     [](Planner& plan) { return plain(plan, {"NEG", 59}); }},
    {"Pad(x: {0}[...], pads=*) -> y with validates", pad},
    {"ReduceMean(x: f32[...], axes=*, keepdims=*, noop_with_empty_axes=*) -> y with validates", mean},
    {"Relu(x: f32|i8|i16[...]) -> y",
     [](Planner& plan) { return plain(plan, {"RELU", 19}); }},
    {"Reshape(x: {1}[...], shape=*, allowzero=1) -> y with validates",
     reshape, "", "armnn_optimizer=plain|import, armnn_target=option|tensor"},
    {"Sigmoid(x: f32[...]) -> y",
     [](Planner& plan) { return plain(plan, {"LOGISTIC", 14}); }},
    {"Slice(x: {0}[...], starts=*, ends=*, axes=*) -> y with validates", slice},
    {"Slice(x: {0}[...], starts=*, ends=*, axes=*, steps=*) -> y with validates", strided_slice, "strided"},
    {"Softmax(x: f32[...], axis=-1) -> y",
     [](Planner& plan) { return plain(plan, {"SOFTMAX", 25}, {"SoftmaxOptions", 9}, {{{"beta", 0}, 1.0F}}); }},
    {"Split(*) with validates", split, "", with_debugging},
    {"Sub(a: {1}[...], b: {1}[...]) -> y with validates",
     [](Planner& plan) { return plain(plan, {"SUB", 41}, {"SubOptions", 28}); }},
    {"Tanh(x: f32[...]) -> y",
     [](Planner& plan) { return plain(plan, {"TANH", 28}); }},
    {"Transpose(x: {0}[...], perm=*) -> y with validates", transpose},
    // clang-format on
};

bool register_rows() {
  static std::deque<OperatorBackend> backends;
  for (const Row& row : rows) {
    const std::string signature =
        fmt::format(fmt::runtime(row.signature), "f32|u8|i8|i16", "f32|i32|u8|i8|i16");
    register_operator(backends.emplace_back(row.translate),
                      fmt::format("{} varying {}, {}", signature, common_variants, row.variants),
                      row.form);
  }
  warm_up();
  return true;
}

[[maybe_unused]] const bool is_registered = register_rows();

}  // namespace
}  // namespace kernels::arm_nn
