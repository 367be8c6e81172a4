// Records and checks baselines. A finding's region often contains passing cases too, and a second
// fault could hide among them. So a finding keeps a baseline: a few hundred cases from its region,
// each with the kernel's result. A case that later does worse is a new finding, even though a scope
// covers it.
#pragma once

#include "fuzzers/matching/matching.hpp"
#include "fuzzers/triage/triage.hpp"

namespace shapefuzz {

// Runs cases within the finding's scopes, and returns the entries for Finding::baseline. `avoided`
// is the region where the process is expected to end. `is_exact` says that the scopes are exact
// rules, which need fewer cases.
std::vector<std::string> record_baseline(RemoteRunner& runner, const Finding& finding,
                                         const Rule& avoided, bool is_exact);

// What has changed since a finding was accepted.
struct BaselineCheck {
  const Finding* accepted = nullptr;
  // The smallest case that does worse, if any does. Its verdict's note says what it did before.
  std::optional<FailingCase> worse;
  // The baseline as the kernel now behaves.
  std::vector<std::string> entries;
  // Failures that the finding does not cover.
  std::vector<FailingCase> others;
};

// Runs the findings' baselines, and returns one check for each finding. If several baselines have
// the same case, the worst result that any of them recorded is allowed.
std::vector<BaselineCheck> check_baselines(RemoteRunner& runner,
                                           const std::vector<const Finding*>& accepted);

}  // namespace shapefuzz
