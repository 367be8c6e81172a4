// One slip often shows in several ways: a wrong stride overruns tall matrices, and gives wrong
// values on wide ones. This decides which of a run's symptoms are reported as one finding. It plays
// no part in what a finding excuses, since each symptom keeps a scope of its own.
#pragma once

#include "fuzzers/triage/triage.hpp"

namespace shapefuzz {

bool are_one_finding(const Contract& contract, const TriagedFailure& earlier,
                     const TriagedFailure& later);

// Lists the symptoms after the first under `also`, and gives the finding a rule that holds them
// all, or none. The finding is the first one's.
void join_symptoms(Finding& finding, std::span<const TriagedFailure* const> symptoms);

// Whether `a` is the one to head their finding.
bool is_more_severe(const TriagedFailure& a, const TriagedFailure& b);

}  // namespace shapefuzz
