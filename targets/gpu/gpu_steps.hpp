// Makes the commands that build a module for a real GPU. nvcc compiles every file, with no
// sanitizer and no coverage, so that the same module can run under compute-sanitizer.
#pragma once

#include <string>
#include <vector>

#include "core/module/module.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/recipe.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {

// Finds a program on PATH, or else in the CUDA toolkit. Throws Error if it is in neither.
Path find_cuda_program(const Toolchain& toolchain, const char* name);

// Returns the GPU's architecture, such as "sm_90". Throws Error if there is no GPU.
std::string find_gpu_architecture(const Toolchain& toolchain);

// These are the nvcc versions of the functions in targets/toolchain/steps.hpp.
Recipe gpu_compile_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                          const Path& source);
Recipe gpu_link_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                       const std::vector<Path>& compiled);
Module gpu_module_in(const Path& folder);

}  // namespace shapefuzz
