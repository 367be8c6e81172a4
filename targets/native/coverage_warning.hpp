// Tells a user whose kernel does its work where neither coverage nor sanitizers can see.
#pragma once

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz {

// Runs a few more cases of a user's own kernel. Returns the warning, or "".
std::string coverage_warning(const WorkerConfig& config, const Target& target);

}  // namespace shapefuzz
