// Findings and figures as a person reads them in a terminal.
#pragma once

#include <string>

#include "core/files.hpp"
#include "core/results.hpp"
#include "reports/wording.hpp"

namespace shapefuzz {

// Indented lines: what happened, and where.
std::string failure_text(const Failure& failure);

// "x: f32[2] = [0, 1]". A long one is summed up or cut short.
std::string tensor_text(const std::string& name, const Tensor& tensor);

// Indented lines for the smallest case, and for the region that fails.
std::string inputs_text(const Finding& finding);
std::string rule_text(const Finding& finding);

// "cols > 32". Nothing if there is no rule, or every case fails.
std::optional<std::string> condition_of(const Finding& finding);

// All three, and the other ways in which it shows.
std::string evidence_text(const Finding& finding);

const char* symptom_of(FailureKind kind);  // "gives wrong values"
std::string replay_command(const Finding& finding, const Path& case_file);

// `out` is the run's output folder, as the user wrote it.
std::string finding_text(const Finding& finding, const Path& out);

// Of the cases that were run, whether or not they were judged: "12%".
std::string share_of(int64_t part, const Tally& tally);

// "2 new findings, 1 known; 91,234 cases of 3 targets checked".
std::string headline(const RunResults& results);
// A line for each target, and one for the run.
std::string summary_text(const RunResults& results);

}  // namespace shapefuzz
