// Sets up PyTorch's process-wide state: its allocator, threads, instruction set and backend
// switches.
#pragma once

#include "kernels/torch/variants.hpp"

namespace kernels::pytorch {

// Returns the name and version, such as "PyTorch 2.14.1".
const char* library_version();

// Applies the variants. Call this before running each case.
void configure(const Variants& variants);

}  // namespace kernels::pytorch
