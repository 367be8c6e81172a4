// Fills in the parts of a finding that reports need, so that they need no contract and no oracle.
#pragma once

#include "fuzzers/supervisor/remote_runner.hpp"

namespace shapefuzz {

// Fills in what needs no worker. The finding must already have its failure and its case.
void describe_briefly(Finding& finding, const Target& target);

// Fills in everything, including the id and the expected outputs. The finding must already have its
// failure and its smallest case. `original` is the case before shrinking.
void describe(Finding& finding, RemoteRunner& runner, const Case& original);

}  // namespace shapefuzz
