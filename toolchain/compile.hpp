// Turns kernels' source files into a module that a worker can load.
#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/installation.hpp"
#include "core/module.hpp"

namespace shapefuzz {

// Compiles for this machine's CPU, unless a -m flag names a target. `user_flags` follow ours, so
// they win. The result lives in the user's cache, and stays there at least until this process
// ends. Throws Error with the compiler's own output.
Module compile_module(const Installation& installation, const std::vector<Path>& files,
                      const std::vector<std::string>& user_flags);

// Whether compile_module takes a file of this name, to compile or to link.
bool is_source_file(const Path& file);

// The llvm-symbolizer of the clang that compiles modules.
Path symbolizer_path();

}  // namespace shapefuzz
