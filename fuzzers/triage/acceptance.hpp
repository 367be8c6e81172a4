// Decides which failures accepting a finding will excuse. A scope must cover the failures that
// other seeds will draw, so it is somewhat wider than what one run saw. The finding's baseline
// guards against new faults in that extra room.
#pragma once

#include "fuzzers/triage/triage.hpp"

namespace shapefuzz {

// Returns the scopes for one symptom. `repeats` is how many of its failures the search has seen.
std::vector<Scope> scopes_to_accept(const Contract& contract, const TriagedFailure& symptom,
                                    int64_t repeats);

}  // namespace shapefuzz
