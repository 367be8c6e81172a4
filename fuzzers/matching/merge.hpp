// Puts the results of several runs, or of one run's shards, together.
#pragma once

#include <span>

#include "core/finding/results.hpp"

namespace shapefuzz {

// Findings with one cause become one, under the id that the earliest run gave it. Counts add up,
// once for each run, however often it is given. Throws Error if two files have some of their runs
// in common and neither has all of the other's.
RunResults merge(std::span<const RunResults> files);

}  // namespace shapefuzz
