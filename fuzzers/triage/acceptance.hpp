// What accepting a finding will excuse. A scope must hold the failures that any other seed will
// draw, so it is somewhat wider than what one run saw. The finding's baseline watches the
// difference.
#pragma once

#include "fuzzers/triage/triage.hpp"

namespace shapefuzz {

// `repeats` is how many of the symptom's failures the search has met.
std::vector<Scope> scopes_to_accept(const Contract& contract, const TriagedFailure& symptom,
                                    int64_t repeats);

}  // namespace shapefuzz
