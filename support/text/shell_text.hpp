// Quotes commands for a POSIX shell, for printing them and for writing scripts.
#pragma once

#include "support/os/process.hpp"

namespace shapefuzz {

// Returns the command as one line, with quotes around only the arguments that need them.
std::string shell_text(const Command& command);

}  // namespace shapefuzz
