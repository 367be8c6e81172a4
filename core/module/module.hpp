// Kernels as a worker loads them: a shared object whose static initializers register targets.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "support/os/files.hpp"

namespace shapefuzz {

// A process can have only one. UBSan goes with the first.
enum class Sanitizer : std::uint8_t { address, thread, memory };

constexpr const char* name_of(Sanitizer sanitizer) {
  constexpr const char* names[] = {"address", "thread", "memory"};
  return names[static_cast<int>(sanitizer)];
}

class TargetKind;

struct Module {
  // Has sanitizers and edge coverage, and runs most cases.
  Path library;
  // The same code with comparisons traced as well, which is slower. Empty if there is none.
  Path traced_library;
  Sanitizer sanitizer = Sanitizer::address;
  // "NAME=value", for its workers.
  std::vector<std::string> environment;
  // How its targets are started, timed and reproduced. The builder of that kind sets it.
  std::shared_ptr<const TargetKind> kind;
};

}  // namespace shapefuzz
