// Quoting for the commands that are printed, and for scripts.
#pragma once

#include "support/os/process.hpp"

namespace shapefuzz {

// The command as a shell would need it typed.
std::string shell_text(const Command& command);

}  // namespace shapefuzz
