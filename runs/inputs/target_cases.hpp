// Which of the selected targets a saved case can run on.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "runs/inputs/case_files.hpp"

namespace shapefuzz {

struct Fitting {
  const Target* target;
  // With the symbols and variants that this target gives it.
  Case c;
  // Why it is outside the target's signature, if it is.
  std::optional<std::string> objection;
};

// One for each target of the case's operator. Throws Error if the case is not a call of it.
std::vector<Fitting> fit(const SavedCase& saved, std::span<const Target> targets);

// For a case that has no fitting.
std::string why_no_target(const SavedCase& saved);

}  // namespace shapefuzz
