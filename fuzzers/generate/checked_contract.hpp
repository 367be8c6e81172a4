// The contract of a kernel that is about to be tested.
#pragma once

#include <memory>

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// A mistake in the signature is an Error that gives its file, line and column.
std::unique_ptr<const Contract> checked_contract(const std::string& signature,
                                                 Capabilities capabilities, const std::string& file,
                                                 int line);

// Draws cases until each type, value and range of the signature has been in one. Throws
// SignatureError if one never is. With shapes written [...] the operator chooses what suits it, so
// those are not checked.
void check_that_parts_are_used(const Contract& contract);

}  // namespace shapefuzz
