// Reads the cases that a command line names, and matches them to the selected targets.
#pragma once

#include "core/case/case.hpp"
#include "core/formats/case_file.hpp"
#include "fuzzers/supervisor/target.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// Reads a case file, or every case file and ONNX test case in a folder and the folders below it.
std::vector<SavedCase> read_cases(const Path& path);

// Holds a saved case as one target would run it.
struct TargetCase {
  const Target* target;
  // The case has the symbols and variants of this target's signature.
  Case c;
  // Why it is outside the target's signature, if it is.
  std::optional<std::string> violation;
};

// Returns an entry for each target of the case's operator. Throws Error if the case is not a
// well-formed call of that operator, or is too costly to run.
std::vector<TargetCase> cases_for_targets(const SavedCase& saved, std::span<const Target> targets);

// Explains why cases_for_targets() returned nothing.
std::string why_no_target(const SavedCase& saved);

}  // namespace shapefuzz
