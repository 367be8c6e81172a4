// Runs one operator on Arm NN's CpuRef backend, as a model given to its TFLite parser.
//
// With armnn_buffers=imported, CpuRef reads and writes our guarded buffers directly. Arm NN has no
// allocator hook, so its other memory (constants, weights, tensors between layers, the outputs of a
// split, and copied buffers) comes from ASan's allocator, which sees overruns only in calls such as
// memcpy.
//
// Output shapes are checked in two ways. If the model declares the oracle's shape, the library
// validates it. With armnn_shapes=inferred, the library works the shape out and we compare.
//
// Debian's build keeps assertions. The library refuses a bad model with an exception or a status,
// and no header says that the caller must supply a valid one, so a failed assertion counts as a
// crash. The exception is MeanLayer's, which states a limit on rank, so those cases are declined.
#pragma once

#include "kernels/armnn/plan.hpp"

namespace kernels::arm_nn {

class OperatorBackend final : public shapefuzz::Backend {
 public:
  explicit OperatorBackend(Translation translate) : translate_(translate) {}

  void run(Call& call) override;
  const char* version() override;
  void write_call(Call& call, shapefuzz::NativeCall& source) override;

 private:
  Plan plan_for(Call& call) const;

  Translation translate_;
};

// Makes the library load its backends now, so that each forked worker does not have to.
void warm_up();

}  // namespace kernels::arm_nn
