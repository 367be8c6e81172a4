// From the command with which a CMake project would link a fuzzer to what shapefuzz builds.
#pragma once

#include "support/os/process.hpp"
#include "targets/toolchain/fuzzer_file.hpp"

namespace shapefuzz {

// The project's own libraries and objects give way to their sources. `output` is the command's, and
// OUTPUT.objects says what each library is made of: see cmake/package/AddFuzzer.cmake.
FuzzerFile fuzzer_of(const Command& link_line, const Path& output, const Path& compile_commands);

}  // namespace shapefuzz
