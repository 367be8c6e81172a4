// Decides which of a run's symptoms are reported as one finding. One fault often shows in several
// ways: a wrong stride overruns tall matrices, and gives wrong values on wide ones. Grouping does
// not affect what a finding excuses, since each symptom keeps its own scope.
#pragma once

#include "fuzzers/triage/triage.hpp"

namespace shapefuzz {

// Whether two symptoms seem to come from the same fault.
bool are_one_finding(const Contract& contract, const TriagedFailure& earlier,
                     const TriagedFailure& later);

// Adds the symptoms after the first to `finding.also`, and gives the finding a rule that covers
// them all, or no rule. `finding` must start as the first symptom's finding.
void join_symptoms(Finding& finding, std::span<const TriagedFailure* const> symptoms);

// Whether `a` should be reported ahead of `b` in their finding.
bool is_more_severe(const TriagedFailure& a, const TriagedFailure& b);

}  // namespace shapefuzz
