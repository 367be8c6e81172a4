// Code that nvcc accepts and clang refuses.
//
// Clang's errors say exactly where it is. Each such place is rewritten, within its line, in a copy
// of the file, and clang is told to read the copy under the file's own name.
#pragma once

#include <optional>
#include <string>

#include "support/os/process.hpp"

namespace shapefuzz {

// `command` is clang's, and ends with its output file. Nothing if no error is of a known sort.
std::optional<Command> accept_nvcc_dialect(const Command& command, const std::string& errors);

}  // namespace shapefuzz
