// Describes a module, which is a shared object whose static initializers register targets when a
// worker loads it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "support/os/files.hpp"

namespace shapefuzz {

// A process can have only one of these. `address` includes UBSan.
enum class Sanitizer : std::uint8_t { address, thread, memory };

constexpr const char* name_of(Sanitizer sanitizer) {
  constexpr const char* names[] = {"address", "thread", "memory"};
  return names[static_cast<int>(sanitizer)];
}

class TargetKind;

struct Module {
  // The plain copy, which has sanitizers and edge coverage, and runs most cases.
  Path library;
  // The traced copy, which also reports its comparisons and is slower. Empty if there is none.
  Path traced_library;
  Sanitizer sanitizer = Sanitizer::address;
  // Settings for its workers' environment, each as "NAME=value".
  std::vector<std::string> environment;
  // How its targets are started, timed and reproduced. The builder of that kind sets it.
  std::shared_ptr<const TargetKind> kind;
};

}  // namespace shapefuzz
