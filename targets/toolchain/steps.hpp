// The commands that build a module: every flag that a kernel is compiled with is chosen here.
//
// A source is parsed once, to unoptimised bitcode that holds UBSan's checks. That is optimised and
// instrumented twice, with and without comparison tracing, and each set of objects is linked.
#pragma once

#include <vector>

#include "core/module/module.hpp"
#include "support/os/files.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/recipe.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {

// The first of its commands is one that parses the source.
Recipe compile_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                      const Path& source);

// `compiled` holds the folder that compile_recipe filled, for each of `arguments.sources`.
Recipe link_recipe(const Toolchain& toolchain, const BuildArguments& arguments,
                   const std::vector<Path>& compiled);

// What link_recipe leaves in its folder.
Module module_in(const Path& folder);

}  // namespace shapefuzz
