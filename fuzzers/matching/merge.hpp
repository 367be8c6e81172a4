// Merges the results of several runs, or of one run's shards.
#pragma once

#include <span>

#include "core/finding/results.hpp"

namespace shapefuzz {

// Returns the combined results. Findings with the same cause become one, under the id from the
// first file that has it. Each run's counts are added once, even if several files include that run.
// Throws Error if two files share some runs and neither includes all of the other's.
RunResults merge(std::span<const RunResults> files);

}  // namespace shapefuzz
