// Turns the link command of a CMake project's fuzz target into the list of sources and flags that
// shapefuzz builds.
#pragma once

#include "support/os/process.hpp"
#include "targets/toolchain/fuzzer_file.hpp"

namespace shapefuzz {

struct LinkPlan {
  Path output;
  Path compile_commands;
  // The flags that tell clang the CPU, unless it is this machine's.
  Flags target_flags;
  // Whether the project's libraries are linked as they are, and not compiled again.
  bool links_libraries_as_built = false;
};

// Replaces the project's own libraries and objects with their sources, so that they get
// instrumented. OUTPUT.objects, beside the plan's output, lists the objects of each library:
// see cmake/package/AddFuzzer.cmake.
FuzzerFile fuzzer_of(const Command& link_line, const LinkPlan& plan);

}  // namespace shapefuzz
