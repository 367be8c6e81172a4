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

  // Reports the shapes that the library infers when it loads a model whose inputs have declared
  // shapes.
  void infer_shapes(shapefuzz::Call& call) override;

 private:
  // Returns the node at the case's opset. Declines a case that this opset cannot express.
  Node node_for(shapefuzz::Call& call) const;

  int current_opset_;
};

// Makes the library register its schemas and kernels now, so that each forked worker does not have
// to.
void warm_up();

}  // namespace kernels::onnxruntime
