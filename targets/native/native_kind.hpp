// Kernels that shapefuzz compiles with clang, sanitizers and coverage. CUDA kernels among them run
// in the simulator.
#pragma once

#include "targets/common/builder.hpp"
#include "targets/toolchain/compile.hpp"

namespace shapefuzz {

std::shared_ptr<const TargetKind> native_kind();

std::unique_ptr<TargetBuilder> native_builder(Instrumentation instrumentation);

}  // namespace shapefuzz
