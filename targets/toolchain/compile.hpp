// Turns kernels' source files into a module that a worker can load.
#pragma once

#include <string>
#include <vector>

#include "core/module/installation.hpp"
#include "core/module/module.hpp"
#include "support/os/files.hpp"
#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {

struct Instrumentation {
  Sanitizer sanitizer = Sanitizer::address;
  // Adds line counters for llvm-cov.
  bool counts_lines = false;
  // Has nvcc compile .cu files for the simulator, even if clang can.
  bool prefers_nvcc = false;
  // These are as in Toolchain.
  bool uses_gcc = false;
  bool has_one_copy = false;

  bool operator==(const Instrumentation&) const = default;
};

// Compiles for this machine's CPU, unless a -m flag names a target. The user's flags follow ours,
// so they win. The result lives in the user's cache, and stays there at least until this process
// ends. Throws Error with the compiler's own output.
Module compile_module(const Installation& installation, const BuildArguments& arguments,
                      Instrumentation instrumentation = {});

// Returns the values that --target takes.
std::vector<std::string> emulated_cpu_names();

// Returns whether compile_module takes a file of this name, to compile or to link.
bool is_source_file(const Path& file);

// Returns the llvm-symbolizer that belongs to the clang that compiles modules.
Path symbolizer_path();

}  // namespace shapefuzz
