// Defines the kind of target that shapefuzz compiles for this machine, with sanitizers and
// coverage. CUDA kernels of this kind run in the simulator.
#pragma once

#include "targets/common/builder.hpp"
#include "targets/toolchain/compile.hpp"

namespace shapefuzz {

std::shared_ptr<const TargetKind> native_kind();

std::unique_ptr<TargetBuilder> native_builder(Instrumentation instrumentation);

}  // namespace shapefuzz
