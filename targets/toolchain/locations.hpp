// Finds LLVM and the CUDA toolkit on this machine, which need not be the one that built shapefuzz.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/module/installation.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// Returns every program of this name on PATH, in PATH's order.
std::vector<Path> programs_on_path(const std::string& name);

// Returns the value of a variable such as PYTHONPATH, with `folder` put first.
std::string with_folder_first(const char* variable, const Path& folder);

// Returns the bin folder of an LLVM with the major version that built shapefuzz. No other version
// works, since the workers are linked with that version's sanitizer runtimes.
std::optional<Path> find_llvm_folder();
// Returns the advice to print when LLVM is not found.
std::string llvm_remedy();
// Returns the path of a program in that folder. Throws Error, with the advice, if there is none.
Path llvm_program(const char* name);

// Returns the root of a toolkit with the major version that the simulator was built for. The path
// is empty if there is no such toolkit, or no simulator.
Path find_cuda_toolkit(const Installation& installation);
std::string cuda_remedy();

// Says how to get the runtime that -fopenmp needs.
std::string openmp_remedy();

}  // namespace shapefuzz
