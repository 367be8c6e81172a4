// Runs one ONNX operator on ONNX Runtime's CPU provider.
#pragma once

#include "kernels/onnxruntime/sessions.hpp"

namespace kernels::onnxruntime {

class OperatorBackend final : public shapefuzz::Backend {
 public:
  // The opsets that revised the operator, in any order.
  explicit OperatorBackend(std::vector<int> opsets);

  void run(shapefuzz::Call& call) override;
  const char* version() override;
  void write_call(shapefuzz::Call& call, shapefuzz::NativeCall& source) override;
  void write_inference(shapefuzz::Call& call, shapefuzz::NativeCall& source) override;

  // What the library infers as it loads a model whose inputs have shapes.
  void infer_shapes(shapefuzz::Call& call) override;

 private:
  // At the case's opset, or the first after it that can say the same.
  Node node_for(shapefuzz::Call& call) const;

  std::vector<int> opsets_;
};

// Has the library register its schemas and kernels, which each worker would otherwise do again.
void warm_up();

}  // namespace kernels::onnxruntime
