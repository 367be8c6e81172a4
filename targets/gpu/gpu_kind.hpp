// Defines the kind of target that `--device gpu` selects: kernels that nvcc compiles, and that run
// on this machine's real GPU.
#pragma once

#include "targets/common/builder.hpp"

namespace shapefuzz {

std::unique_ptr<TargetBuilder> gpu_builder();

}  // namespace shapefuzz
