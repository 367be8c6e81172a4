// Builds and loads a kernel that was left out of its module: see
// cudasim/lower/deferred_kernels.hpp.
#pragma once

#include "cudasim/abi.hpp"

namespace shapefuzz::cudasim {

// Returns the Unit of the kernel's own library. Stops the run if that cannot be built.
const Unit& load_deferred_kernel(const Unit& file, const char* name);

}  // namespace shapefuzz::cudasim
