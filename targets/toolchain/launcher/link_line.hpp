// Turns the link command of a CMake project's fuzz target into the list of sources and flags that
// shapefuzz builds.
#pragma once

#include "support/os/process.hpp"
#include "targets/toolchain/fuzzer_file.hpp"

namespace shapefuzz {

// Replaces the project's own libraries and objects with their sources, so that they get
// instrumented. `output` is the command's output file. OUTPUT.objects lists the objects of each
// library: see cmake/package/AddFuzzer.cmake.
FuzzerFile fuzzer_of(const Command& link_line, const Path& output, const Path& compile_commands);

}  // namespace shapefuzz
