// Formats the counts and totals of a run.
#pragma once

#include <string>

#include "core/finding/results.hpp"

namespace shapefuzz {

// Returns `part` as a percentage, such as "12%", of all the cases that were run, judged or not.
std::string share_of(int64_t part, const Tally& tally);

// Returns text such as "2 new findings, 1 known; 91,234 cases of 3 targets checked".
std::string headline(const RunResults& results);
// Returns a table with a row for each target, then the fixed findings, and last the headline.
std::string summary_text(const RunResults& results);

// Says how far a target was checked, as in "checked up to rows = 1025, cols = 65537; not checked
// where x holds NaN". It may be "".
std::string reach_text(const TargetSummary& target);

}  // namespace shapefuzz
