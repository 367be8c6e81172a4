// Measures which source lines of the kernels a search has reached.
#pragma once

#include "cli/commands/fuzz.hpp"

namespace shapefuzz {

// Builds the run's targets again with line counters, and replays its corpus and findings on them.
std::vector<FileCoverage> measure_lines(const FuzzRun& run, Selection selection,
                                        const RunResults& results);

}  // namespace shapefuzz
