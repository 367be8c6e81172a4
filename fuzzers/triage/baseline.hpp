// A region that holds all of a finding's failures often holds cases that pass too, and a second
// fault could hide among those. So a finding keeps a baseline: a few hundred cases from its region,
// each with what the kernel did on it. One that does worse later is new, though a scope covers it.
#pragma once

#include "fuzzers/matching/matching.hpp"
#include "fuzzers/triage/triage.hpp"

namespace shapefuzz {

// Runs cases of the finding's scopes, and gives the entries of Finding::baseline. `avoided` is
// where the process is expected to end.
std::vector<std::string> record_baseline(RemoteRunner& runner, const Finding& finding,
                                         const Rule& avoided, bool is_exact);

// What has changed since a finding was accepted.
struct BaselineCheck {
  const Finding* accepted = nullptr;
  // The smallest case that does worse, if any does. Its message says what it did before.
  std::optional<FailingCase> worse;
  // The baseline as the kernel now behaves.
  std::vector<std::string> entries;
  // Failures that the finding does not cover.
  std::vector<FailingCase> others;
};

// One check for each of the findings. What any of them has recorded of a case is accepted.
std::vector<BaselineCheck> check_baselines(RemoteRunner& runner,
                                           const std::vector<const Finding*>& accepted);

}  // namespace shapefuzz
