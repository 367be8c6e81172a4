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

const Operator operators[] = {
    // clang-format off
    "Add(*) with validates",
    "Gather(*) with validates",
    "MatMul(*) with validates",
    "ReduceSum(*) with validates",
    "Reshape(*) with validates",
    "ReverseSequence(*) with validates",
    "Softmax(*) with validates",
    // clang-format on
};

}  // namespace
}  // namespace kernels::onnxruntime
