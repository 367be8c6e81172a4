// Reads the JSON manifest that the build writes for each bundled backend. See cmake/Backends.cmake.
#pragma once

#include "core/module/installation.hpp"
#include "core/module/module.hpp"

namespace shapefuzz {

struct Manifest {
  std::string backend;
  // Its `library` is empty if nothing could be built.
  Module module;
  // Kernels that were not built, and what to do about it.
  std::vector<std::string> unavailable;
  std::string remedy;
  // The backend's sources and flags, for building it with other options. A real library has none.
  std::vector<std::string> arguments;
  // For a real library: a folder that is searched first for the shared libraries that it needs, and
  // either the Python that runs its reproducers or the flags that compile them.
  Path library_path;
  Path python;
  std::vector<std::string> reproducer_flags;
};

// Returns the manifests of all the bundled backends, in order of name.
std::vector<Manifest> read_manifests(const Installation& installation);

// Returns the Python that SHAPEFUZZ_PYTHON names, or else that of the bundled PyTorch, or else the
// one on PATH.
Path chosen_python(const Installation& installation);

}  // namespace shapefuzz
