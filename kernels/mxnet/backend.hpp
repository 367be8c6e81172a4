// Runs one operator on MXNet's CPU kernels, through the C API's generic invoke.
#pragma once

#include "kernels/mxnet/invocation.hpp"

namespace kernels::mxnet {

// Says which optional variants an operator has. Every operator also has `threads`.
struct Variants {
  // Adds `onednn`, which is on or off, and `arrays`, which are our buffers or MXNet's own.
  bool onednn = false;
  // Adds `safe_accumulation`, with which f16 is summed in f32 and f32 in f64.
  bool accumulation = false;
  // Adds `index_type`. MXNet's lengths and indices may have any type, and are floats by default.
  bool index_type = false;
};

class OperatorBackend final : public shapefuzz::Backend {
 public:
  OperatorBackend(Describe describe, Variants variants);

  // Returns the signature's `varying` clause.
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

// Makes the library set up its engine and random generators now, so that each forked worker does
// not have to.
void warm_up();

}  // namespace kernels::mxnet
