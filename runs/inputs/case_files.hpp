// Reads the cases that a command line names, and fits them to the selected targets.
#pragma once

#include "core/case/case.hpp"
#include "core/formats/case_file.hpp"
#include "fuzzers/supervisor/target.hpp"
#include "support/base/error.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// A case file, or every case file and ONNX test case in a folder and the folders below it.
std::vector<SavedCase> read_cases(const Path& path);

// Which of the selected targets a saved case can run on.
struct TargetCase {
  const Target* target;
  // With the symbols and variants that this target gives it.
  Case c;
  // Why it is outside the target's signature, if it is.
  std::optional<std::string> violation;
};

// One for each target of the case's operator. Throws Error if the case is not a call of it.
std::vector<TargetCase> cases_for_targets(const SavedCase& saved, std::span<const Target> targets);

// For a case that has no fitting.
std::string why_no_target(const SavedCase& saved);

}  // namespace shapefuzz
