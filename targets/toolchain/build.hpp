// Builds a module through a cache, for users' files and for the bundled kernels alike.
#pragma once

#include <vector>

#include "core/module/module.hpp"
#include "support/os/files.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/steps.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {

// Says how a module is compiled and linked. The defaults are those of steps.hpp, which use clang.
struct BuildSteps {
  decltype(&compile_recipe) compile = compile_recipe;
  decltype(&link_recipe) link = link_recipe;
  decltype(&module_in) module = module_in;
};

struct Build {
  Module module;
  // Every file outside the cache that the module was built from.
  std::vector<Path> inputs;
};

// Compiles only the sources that have changed. The module is safe from eviction until this
// process ends.
Build build_module(const Toolchain& toolchain, const Path& cache_folder,
                   const BuildArguments& arguments, const BuildSteps& steps = {});

}  // namespace shapefuzz
