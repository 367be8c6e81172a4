// Builds the commands that compile and link a module, which is a shared library of kernels. Most
// of their flags are chosen in instrumentation.hpp, and in cuda_steps.hpp for .cu files.
//
// A source is parsed once, to unoptimised bitcode that holds UBSan's checks. The bitcode is then
// optimised and instrumented twice, which gives two copies of the module: a "traced" copy that
// reports comparisons to the fuzzer, and a faster "plain" copy that does not.
#pragma once

#include <vector>

#include "core/module/module.hpp"
#include "support/os/files.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/recipe.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {

// Returns the recipe that compiles one source. Its first command is one that parses the source.
Recipe compile_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                      const Path& source);

// `compiled` holds the folder that compile_recipe filled, for each of `arguments.sources`.
Recipe link_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                   const std::vector<Path>& compiled);

// Returns the module that link_recipe wrote to `folder`.
Module module_in(const Path& folder);

}  // namespace shapefuzz
