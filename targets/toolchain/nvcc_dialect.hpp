// Makes clang compile CUDA code that nvcc accepts and clang refuses.
//
// Clang's errors give the line and column of such code. Each place is rewritten in a copy of the
// file, without changing any line numbers, and clang is told to read the copy under the original's
// name.
#pragma once

#include <optional>
#include <string>

#include "support/os/process.hpp"

namespace shapefuzz {

// Returns a command to retry with, or nothing if none of the errors has a known fix. `command` is
// the clang command that printed `errors`, and must end with `-o FILE`.
std::optional<Command> accept_nvcc_dialect(const Command& command, const std::string& errors);

}  // namespace shapefuzz
