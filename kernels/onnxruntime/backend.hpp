// Runs one ONNX operator on ONNX Runtime's CPU provider.
#pragma once

#include "kernels/onnxruntime/sessions.hpp"

namespace kernels::onnxruntime {

class OperatorBackend final : public shapefuzz::Backend {
 public:
  // Takes the opset of the operator's revision that the oracle follows.
  explicit OperatorBackend(int current_opset) : current_opset_(current_opset) {}

  void run(shapefuzz::Call& call) override;
  const char* version() override;
  void write_call(shapefuzz::Call& call, shapefuzz::NativeCall& source) override;
  void write_inference(shapefuzz::Call& call, shapefuzz::NativeCall& source) override;

  // What the library infers as it loads a model whose inputs have shapes.
  void infer_shapes(shapefuzz::Call& call) override;

 private:
  // The node at the case's opset. Declines a case that this opset cannot express.
  Node node_for(shapefuzz::Call& call) const;

  int current_opset_;
};

// Has the library register its schemas and kernels, which each worker would otherwise do again.
void warm_up();

}  // namespace kernels::onnxruntime
