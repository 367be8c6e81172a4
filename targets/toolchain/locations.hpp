// Where LLVM and the CUDA toolkit are on this machine, which need not be the one that built
// shapefuzz.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/module/installation.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// Every program of this name on PATH, in its order.
std::vector<Path> programs_on_path(const std::string& name);

// The folder of the programs of an LLVM of the major version that built shapefuzz. The workers hold
// its sanitizers' runtimes, so no other will do.
std::optional<Path> find_llvm_folder();
std::string llvm_remedy();
// Throws Error, with the remedy, if there is no such LLVM.
Path llvm_program(const char* name);

// A toolkit of the major version that the simulator was built for. Empty if there is none, or no
// simulator.
Path find_cuda_toolkit(const Installation& installation);
std::string cuda_remedy();

}  // namespace shapefuzz
