// Kernels as a worker loads them: a shared object whose static initializers register targets.
#pragma once

#include <cstdint>
#include <vector>

#include "support/os/files.hpp"

namespace shapefuzz {

// A process can have only one. UBSan goes with the first.
enum class Sanitizer : std::uint8_t { address, thread, memory };

constexpr const char* name_of(Sanitizer sanitizer) {
  constexpr const char* names[] = {"address", "thread", "memory"};
  return names[static_cast<int>(sanitizer)];
}

struct Module {
  // Has sanitizers and edge coverage, and runs most cases.
  Path library;
  // The same code with comparisons traced as well, which is slower. Empty if there is none.
  Path traced_library;
  // Built by nvcc, for a real GPU.
  bool uses_gpu = false;
  Sanitizer sanitizer = Sanitizer::address;
  // "NAME=value", for its workers.
  std::vector<std::string> environment;

  // The rest is for a real library's adapter.

  bool is_adapter = false;
  // Searched first for the shared libraries that it needs. May be empty.
  Path library_path;

  // The adapter, if `library` is a user's module that names operators for it to run.
  Path host_library;
};

}  // namespace shapefuzz
