// Lists and registers the operators of ONNX Runtime's CPU provider that are tested.

#include <fmt/format.h>

#include "kernels/onnxruntime/backend.hpp"

namespace kernels::onnxruntime {
namespace {

struct Row {
  const char* signature;
  // The opsets to test. The first is the operator's revision that is in force at opset 23. The
  // library supports no opset before 7.
  std::vector<int> opsets;
};

// ReverseSequence and TopK list their types, since opset 23 gives them no bf16.
const Row rows[] = {
    // clang-format off
    {"Abs(*|u16)", {13, 7}},
    {"Add(*|u16)", {14, 7, 13}},
    {"ArgMax(*)", {13, 7, 11, 12}},
    {"ArgMin(*)", {13, 7, 11, 12}},
    {"Attention(*)", {23, 24}},
    {"AveragePool(*)", {22, 7, 10, 11, 19}},
    {"BatchNormalization(*)", {15, 7, 9, 14}},
    {"Cast(*|u16)", {23, 7, 9, 13, 19, 21, 24, 25}},
    {"Ceil(*)", {13, 7}},
    {"Celu(x: f32[...], alpha=*) -> y", {12}},
    {"Clip(*)", {13, 7, 11, 12}},
    {"Concat(*|u16)", {13, 7, 11}},
    {"Conv(*)", {22, 7, 11}},
    {"ConvInteger(*)", {10}},
    {"ConvTranspose(*)", {22, 7, 11}},
    {"Cos(*)", {22, 7}},
    {"CumSum(*)", {14, 11}},
    {"DepthToSpace(*)", {13, 7, 11}},
    {"DequantizeLinear(*|u16)", {23, 21, 24, 25}},
    {"Div(*|u16)", {14, 7, 13}},
    {"DynamicQuantizeLinear(*)", {11}},
    {"Elu(*)", {22, 7}},
    {"Equal(*|u16)", {19, 7, 11, 13}},
    {"Erf(*)", {13, 9}},
    {"Exp(*)", {13, 7}},
    {"Expand(*|u16)", {13, 8}},
    {"Floor(*)", {13, 7}},
    {"Gather(*|u16)", {13, 7, 11}},
    {"GatherElements(*|u16)", {13, 11}},
    {"GatherND(*|u16)", {13, 11, 12}},
    {"Gelu(*)", {20}},
    {"Gemm(*)", {13, 7, 9, 11}},
    {"GlobalAveragePool(*)", {22, 7}},
    {"GroupNormalization(*)", {21}},
    {"HardSigmoid(*)", {22, 7}},
    {"InstanceNormalization(*)", {22, 7}},
    {"LayerNormalization(*)", {17}},
    {"LeakyRelu(*)", {16, 7}},
    {"Less(*|u16)", {13, 7, 9}},
    {"Log(*)", {13, 7}},
    {"LogSoftmax(*)", {13, 7, 11}},
    {"LpNormalization(*)", {22, 7}},
    {"MatMul(*)", {13, 7, 9}},
    {"MatMulInteger(*)", {10}},
    {"Max(*)", {13, 7, 8, 12}},
    {"MaxPool(*)", {22, 7, 8, 10, 11, 12}},
    {"Min(*)", {13, 7, 8, 12}},
    {"Mod(*|u16)", {13, 10}},
    {"Mul(*|u16)", {14, 7, 13}},
    {"Neg(*)", {13, 7}},
    {"PRelu(*)", {16, 9}},
    {"Pad(*)", {23, 7, 11, 13, 18, 19, 21, 24, 25}},
    {"Pow(*)", {15, 7, 12, 13}},
    {"QLinearConv(*)", {10}},
    {"QLinearMatMul(*)", {21, 10}},
    {"QuantizeLinear(*|u16)", {23, 21, 24, 25}},
    {"RMSNormalization(*)", {23}},
    {"Reciprocal(*)", {13, 7}},
    {"ReduceL2(*)", {18, 7, 11, 13}},
    {"ReduceLogSumExp(*)", {18, 7, 11, 13}},
    {"ReduceMax(*)", {20, 7, 11, 12, 13, 18}},
    {"ReduceMean(*)", {18, 7, 11, 13}},
    {"ReduceMin(*)", {20, 7, 11, 12, 13, 18}},
    {"ReduceProd(*)", {18, 7, 11, 13}},
    {"ReduceSum(*)", {13, 7, 11}},
    {"Relu(*)", {14, 7, 13}},
    {"Reshape(*|u16)", {23, 7, 13, 14, 19, 21, 24, 25}},
    {"Resize(*)", {19}},
    {"ReverseSequence(input: f16|f32|f64|i8|i16|i32|i64|u8|bool[...], sequence_lens: i64[...], time_axis=*, batch_axis=*) -> y", {10}},
    {"RotaryEmbedding(*)", {23}},
    {"Round(*)", {22, 11}},
    {"ScatterElements(*)", {18, 11, 13, 16}},
    {"ScatterND(*)", {18, 11, 13, 16}},
    {"Selu(*)", {22, 7}},
    {"Sigmoid(*)", {13, 7}},
    {"Sign(*|u16)", {13, 9}},
    {"Sin(*)", {22, 7}},
    {"Slice(*|u16)", {13, 7, 10, 11}},
    {"Softmax(*)", {13, 7, 11}},
    {"Softplus(*)", {22, 7}},
    {"Split(*|u16)", {18, 7, 11, 13}},
    {"Sqrt(*)", {13, 7}},
    {"Sub(*|u16)", {14, 7, 13}},
    {"Tanh(*)", {13, 7}},
    {"Tile(*|u16)", {13, 7}},
    {"TopK(x: f16|f32|f64|i8|i16|i32|i64|u8[...], k=*, axis=*, largest=*, sorted=*) -> values, indices", {11, 7, 10, 24}},
    {"Transpose(*|u16)", {23, 7, 13, 21, 24, 25}},
    {"Trilu(*)", {14}},
    {"Where(*)", {16, 9}},
    // clang-format on
};

bool register_rows() {
  static std::deque<OperatorBackend> backends;
  for (const Row& row : rows) {
    const char* name = register_operator(
        backends.emplace_back(row.opsets.front()),
        fmt::format(
            "{} with validates varying opset={}, optimization=none|basic|extended|all, "
            "constants=none|weights|all seldom, shapes=unknown|declared seldom, threads=1|3 per_process",
            row.signature, fmt::join(row.opsets, "|")));
    shapefuzz::register_backend_inference(name, shapefuzz::Inference::partial);
  }
  warm_up();
  return true;
}

[[maybe_unused]] const bool is_registered = register_rows();

}  // namespace
}  // namespace kernels::onnxruntime
