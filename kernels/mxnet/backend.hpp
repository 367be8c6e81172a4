// Runs one operator on MXNet's CPU kernels, through the C API's generic invoke.
#pragma once

#include "kernels/mxnet/invocation.hpp"

namespace kernels::mxnet {

// The variants that only some operators have. Each has `threads`.
struct Variants {
  // `onednn` on or off, and `arrays` that are ours or MXNet's own.
  bool onednn = false;
  // `safe_accumulation`: with it, f16 is summed in f32 and f32 in f64.
  bool accumulation = false;
  // `index_type`: lengths and indices may have any type, and are floats by default.
  bool index_type = false;
};

class OperatorBackend final : public shapefuzz::Backend {
 public:
  OperatorBackend(Describe describe, Variants variants);

  // The end of the signature.
  std::string varying() const;

  void run(shapefuzz::Call& call) override;
  void infer_shapes(shapefuzz::Call& call) override;
  const char* version() override;
  void write_call(shapefuzz::Call& call, shapefuzz::NativeCall& source) override;
  void write_inference(shapefuzz::Call& call, shapefuzz::NativeCall& source) override;

 private:
  Settings settings_of(shapefuzz::Call& call) const;

  Describe describe_;
  Variants variants_;
};

// Has the library set up its engine and random generators, which each worker would do again.
void warm_up();

}  // namespace kernels::mxnet
