// What the build says of a bundled backend: see cmake/Backends.cmake.
#pragma once

#include "fuzzers/supervisor/target.hpp"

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
  // For a real library.
  NativeTools native_tools;
};

// In order of name.
std::vector<Manifest> read_manifests(const Installation& installation);

}  // namespace shapefuzz
