// Parses the compile and link commands of a user's CMake project.
#pragma once

#include <map>
#include <string>

#include "support/os/files.hpp"
#include "support/os/process.hpp"

namespace shapefuzz {

struct CompileCommand {
  Path folder;
  Path source;
  Command words;
};

// Returns the entries of a compile_commands.json, keyed by the canonical path of their output.
std::map<Path, CompileCommand> read_compile_commands(const Path& file);

// Replaces each @FILE, and nvcc's --options-file FILE, with the words in that file.
Command with_flag_files_read(const Command& command, const Path& folder);

// Returns the word after `flag`, or "" if there is none.
std::string value_of(const std::string& flag, const Command& command);

}  // namespace shapefuzz
