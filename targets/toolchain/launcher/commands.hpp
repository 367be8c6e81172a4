// The commands with which a CMake project builds itself.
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

// The entries of a compile_commands.json, by the canonical path of their output.
std::map<Path, CompileCommand> read_compile_commands(const Path& file);

// With the words of each @FILE, or nvcc's --options-file FILE, in its place.
Command with_flag_files_read(const Command& command, const Path& folder);

// What follows the flag, or "".
std::string value_of(const std::string& flag, const Command& command);

}  // namespace shapefuzz
