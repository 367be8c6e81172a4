// NAME.fuzzer: the sources of a CMake project's fuzzer, each with flags of its own.
#pragma once

#include <string>
#include <vector>

#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {

struct FuzzerFile {
  struct Source {
    Path file;
    Flags flags;
  };
  // One file may be here several times, with different flags.
  std::vector<Source> sources;
  // Flags and prebuilt files.
  Flags link;
};

// The paths of its sources are made absolute.
FuzzerFile read_fuzzer_file(const Path& file);
std::string fuzzer_file_text(const FuzzerFile& fuzzer);

}  // namespace shapefuzz
