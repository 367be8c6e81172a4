// Formats findings for the terminal. The other reports reuse these pieces.
#pragma once

#include <string>

#include "core/finding/finding.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// Returns indented lines that say what happened and where.
std::string failure_text(const Failure& failure);

// How many of a tensor's values are listed: a line of them, or a paragraph.
enum class Listed : std::uint8_t { few = 12, many = 128 };

// Returns text such as "x: f32[2] = [0, 1]". A long tensor is summarized or cut short.
std::string tensor_text(const std::string& name, const Tensor& tensor, Listed listed = Listed::few);

// These return indented lines for the smallest case, and for the rule that says when it fails.
std::string inputs_text(const Finding& finding, Listed listed = Listed::few);
std::string rule_text(const Finding& finding);

// Returns the body of a finding: its case, its failure, its other symptoms and its rule.
std::string evidence_text(const Finding& finding);

// Returns the rule, such as "cols > 32", or nothing if there is no rule or every case fails.
std::optional<std::string> condition_of(const Finding& finding);

const char* symptom_of(FailureKind kind);  // "gives wrong values"
std::string replay_command(const Finding& finding, const Path& case_file);

// Returns the whole finding, from "FAIL" to the replay command. `out` is the run's output folder,
// as the user wrote it.
std::string finding_text(const Finding& finding, const Path& out);

// Says what accepting the finding excuses, with a line for each scope.
std::string scopes_text(const Finding& finding);

// Returns the "FOUND" line for a failure that has not been shrunk yet.
std::string first_seen_text(const Finding& finding);

}  // namespace shapefuzz
