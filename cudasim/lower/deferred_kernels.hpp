// Leaves the kernels of a large file to be compiled one at a time, when they are first launched. A
// file that instantiates a template for every type and size has hundreds, and a test launches few.
#pragma once

#include <string_view>
#include <vector>

#include "cudasim/lower/steps.hpp"

namespace shapefuzz::cudasim {

// If the kernels would take long to compile, removes those that can stand alone from the module and
// from the list. Returns whether it removed any.
bool defer_kernels(llvm::Module& module, std::vector<KernelFunction>& kernels);

// Reads only this kernel and what it uses into a module that was loaded lazily, and removes the
// rest.
void keep_only_kernel(llvm::Module& module, std::string_view name);

}  // namespace shapefuzz::cudasim
