// Orders the commands of cuda_steps.hpp and nvcc_steps.hpp into the stages that compile a .cu file
// for the simulator.
#pragma once

#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/recipe.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {

// Gives the recipe clang's stages with nvcc's to fall back on, or only nvcc's if the toolchain
// prefers it. Throws Error if there is no CUDA toolkit.
void plan_for_cuda(Recipe& recipe, const Toolchain& toolchain, const BuildArguments& arguments,
                   const Path& source);

}  // namespace shapefuzz
