// Warns a user whose kernel does its work in uninstrumented code, which neither coverage nor the
// sanitizers can see.
#pragma once

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz {

// Runs a few more cases of a user's own kernel. Returns the warning, or "".
std::string coverage_warning(const WorkerConfig& config, const Target& target);

}  // namespace shapefuzz
