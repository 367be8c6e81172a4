// Builds a module through a cache, for users' files and for the bundled kernels alike.
#pragma once

#include <vector>

#include "core/module/module.hpp"
#include "support/os/files.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/toolchain.hpp"

namespace shapefuzz {

struct Build {
  Module module;
  // Every file outside the cache that went into it.
  std::vector<Path> inputs;
};

// Compiles only the sources that have changed. The module is safe from eviction until this
// process ends.
Build build_module(const Toolchain& toolchain, const Path& cache_folder,
                   const BuildArguments& arguments);

}  // namespace shapefuzz
