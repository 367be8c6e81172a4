// Findings as a person reads them in a terminal.
#pragma once

#include <string>

#include "core/finding/finding.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// Indented lines: what happened, and where.
std::string failure_text(const Failure& failure);

// "x: f32[2] = [0, 1]". A long one is summed up or cut short.
std::string tensor_text(const std::string& name, const Tensor& tensor);

// Indented lines for the smallest case, and for the region that fails.
std::string inputs_text(const Finding& finding);
std::string rule_text(const Finding& finding);

// The case, the failure, the other ways in which it shows, and the region.
std::string evidence_text(const Finding& finding);

// "cols > 32". Nothing if there is no rule, or every case fails.
std::optional<std::string> condition_of(const Finding& finding);

const char* symptom_of(FailureKind kind);  // "gives wrong values"
std::string replay_command(const Finding& finding, const Path& case_file);

// `out` is the run's output folder, as the user wrote it.
std::string finding_text(const Finding& finding, const Path& out);

// What accepting the finding excuses, with a line for each scope.
std::string scopes_text(const Finding& finding);

// One line, for a failure that has not been shrunk yet.
std::string first_seen_text(const Finding& finding);

}  // namespace shapefuzz
