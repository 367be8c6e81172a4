// Tells a user whose kernel does its work where neither coverage nor sanitizers can see.
#pragma once

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz {

// Runs a few more cases of each of the user's own kernels.
void warn_of_missing_coverage(const WorkerConfig& config, const std::vector<Target>& targets,
                              int jobs);

}  // namespace shapefuzz
