// What the build says of a bundled backend: see cmake/Backends.cmake.
#pragma once

#include "core/module/installation.hpp"
#include "core/module/module.hpp"

namespace shapefuzz {

struct Manifest {
  std::string backend;
  // Has no library if nothing could be built.
  Module module;
  // Kernels that were not built, and what to do about it.
  std::vector<std::string> unavailable;
  std::string remedy;
  // Its sources and flags, for building it another way.
  std::vector<std::string> arguments;
  // For a real library: a folder that is searched first for the shared libraries that it needs, and
  // either the Python that runs its reproducers or the flags that compile them.
  Path library_path;
  Path python;
  std::vector<std::string> reproducer_flags;
};

// In order of name.
std::vector<Manifest> read_manifests(const Installation& installation);

}  // namespace shapefuzz
