// Reads and writes NAME.fuzzer, a JSON file that lists the sources of a CMake project's fuzz
// target, each with its own flags. launcher/ writes it, and `shapefuzz fuzz` builds from it.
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
  // The flags and prebuilt files to link with.
  Flags link;
};

// Reads the file, and makes the paths of its sources absolute.
FuzzerFile read_fuzzer_file(const Path& file);
std::string fuzzer_file_text(const FuzzerFile& fuzzer);

}  // namespace shapefuzz
