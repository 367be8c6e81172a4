// Finds what a signature offers and no case ever has, such as an axis that is always out of range.
#pragma once

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Draws cases until each type, value and range of the signature has been in one. Throws
// SignatureError if one never is. With shapes written [...] the operator chooses what suits it, so
// those are not checked.
void check_that_parts_are_used(const Contract& contract);

}  // namespace shapefuzz
