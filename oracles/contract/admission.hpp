// Checks whether a case is within a target's signature. This is needed for cases that the target's
// generator did not draw, such as saved cases and the shrinker's edits.
#pragma once

#include <optional>
#include <string>

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Returns why the case is outside the signature, such as "x is not dense", or nothing if it is
// inside. It also fits the case to this target: it sets the symbols and variants, gives a tensor
// with no strides those that the signature asks for, and may rewrite an axis as its negative or
// positive equivalent. The case must already pass Operator::check_form().
std::optional<std::string> find_violation(const Contract& contract, Case& c);

// Does the same for a case from a file, which may state a default or leave it out. Its expected
// outputs are dropped. Throws Error if it is a malformed call of a built-in operator. For a user's
// own operator that is only a violation, since two kernels of that name may take different inputs.
std::optional<std::string> find_violation_in_saved(const Contract& contract, Case& c);

}  // namespace shapefuzz
