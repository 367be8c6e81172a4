// Finds the switches that a failure needs. A switch is an optional input, or an attribute or
// variant that is one of two numbers or words. It is off when the input is left out, or has the
// first value.
//
// A fault in the code behind a switch cannot show while that is off. So where no rule tells two
// faults apart, their switches still may.
#pragma once

#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

// Returns a clause that says "it is on", for each switch without which the failing case passes.
std::vector<Clause> switches_needed(const Contract& contract, const std::vector<Feature>& features,
                                    const Case& failing,
                                    const std::function<bool(const Case&)>& passes);

}  // namespace shapefuzz
