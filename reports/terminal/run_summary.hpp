// A run's figures, as a person reads them.
#pragma once

#include <string>

#include "core/finding/results.hpp"

namespace shapefuzz {

// Of the cases that were run, whether or not they were judged: "12%".
std::string share_of(int64_t part, const Tally& tally);

// "2 new findings, 1 known; 91,234 cases of 3 targets checked".
std::string headline(const RunResults& results);
// A line for each target, and one for the run.
std::string summary_text(const RunResults& results);

// "checked up to rows = 1025, cols = 65537; not checked where x holds NaN", or "".
std::string reach_text(const TargetSummary& target);

}  // namespace shapefuzz
