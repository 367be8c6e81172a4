// Gives a finding all that reports need, so that they need no contract and no oracle.
#pragma once

#include "fuzzers/supervisor/remote_runner.hpp"

namespace shapefuzz {

// What can be said without running anything. The finding has its failure and its case.
void describe_briefly(Finding& finding, const Target& target);

// The finding has its failure and its smallest case. `original` is the case before shrinking.
void describe(Finding& finding, RemoteRunner& runner, const Case& original);

}  // namespace shapefuzz
