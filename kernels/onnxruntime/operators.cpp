// The operators of ONNX Runtime's CPU provider that are tested, one per line.

#include <string>

#include <shapefuzz/backend.hpp>

#include "kernels/onnxruntime/backend.hpp"

namespace kernels::onnxruntime {
namespace {

class Operator {
 public:
  Operator(const char* signature, int line = __builtin_LINE())
      : name_(signature, std::string_view(signature).find('(')) {
    shapefuzz::register_target({name_.c_str(), signature, __FILE__, line, &backend()});
  }

 private:
  std::string name_;
};

// ReverseSequence and TopK list their types, since opset 23 gives them no bf16.
const Operator operators[] = {
    // clang-format off
    "Abs(*) with validates",
    "Add(*) with validates",
    "ArgMax(*) with validates",
    "ArgMin(*) with validates",
    "Attention(*) with validates",
    "AveragePool(*) with validates",
    "BatchNormalization(*) with validates",
    "Cast(*) with validates",
    "Ceil(*) with validates",
    "Clip(*) with validates",
    "Concat(*) with validates",
    "Conv(*) with validates",
    "ConvTranspose(*) with validates",
    "CumSum(*) with validates",
    "DepthToSpace(*) with validates",
    "Div(*) with validates",
    "Equal(*) with validates",
    "Erf(*) with validates",
    "Exp(*) with validates",
    "Expand(*) with validates",
    "Floor(*) with validates",
    "Gather(*) with validates",
    "GatherElements(*) with validates",
    "GatherND(*) with validates",
    "Gelu(*) with validates",
    "Gemm(*) with validates",
    "GroupNormalization(*) with validates",
    "LayerNormalization(*) with validates",
    "LeakyRelu(*) with validates",
    "Less(*) with validates",
    "Log(*) with validates",
    "LogSoftmax(*) with validates",
    "MatMul(*) with validates",
    "Max(*) with validates",
    "MaxPool(*) with validates",
    "Min(*) with validates",
    "Mod(*) with validates",
    "Mul(*) with validates",
    "Neg(*) with validates",
    "Pad(*) with validates",
    "Pow(*) with validates",
    "RMSNormalization(*) with validates",
    "Reciprocal(*) with validates",
    "ReduceL2(*) with validates",
    "ReduceLogSumExp(*) with validates",
    "ReduceMax(*) with validates",
    "ReduceMean(*) with validates",
    "ReduceMin(*) with validates",
    "ReduceProd(*) with validates",
    "ReduceSum(*) with validates",
    "Relu(*) with validates",
    "Reshape(*) with validates",
    "ReverseSequence(input: f16|f32|f64|i8|i16|i32|i64|u8|bool[...], sequence_lens: i64[...], time_axis=*, batch_axis=*) -> y with validates",
    "RotaryEmbedding(*) with validates",
    "Round(*) with validates",
    "ScatterElements(*) with validates",
    "ScatterND(*) with validates",
    "Sigmoid(*) with validates",
    "Sign(*) with validates",
    "Slice(*) with validates",
    "Softmax(*) with validates",
    "Softplus(*) with validates",
    "Split(*) with validates",
    "Sqrt(*) with validates",
    "Sub(*) with validates",
    "Tanh(*) with validates",
    "Tile(*) with validates",
    "TopK(x: f16|f32|f64|i8|i16|i32|i64|u8[...], k=*, axis=*, largest=*, sorted=*) -> values, indices with validates",
    "Transpose(*) with validates",
    "Trilu(*) with validates",
    "Where(*) with validates",
    // clang-format on
};

}  // namespace
}  // namespace kernels::onnxruntime
