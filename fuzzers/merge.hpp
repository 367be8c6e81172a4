// Puts the results of several runs, or of one run's shards, together.
#pragma once

#include <span>

#include "core/finding.hpp"

namespace shapefuzz {

// Findings with one cause become one, under the id that the earliest run gave it. Counts add up.
RunResults merge(std::span<const RunResults> runs);

}  // namespace shapefuzz
