// Builds a kernel's contract from its signature, and checks by drawing cases that the signature can
// be tested.
#pragma once

#include <memory>

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Returns the contract. For a mistake in the signature, throws an Error that gives its file, line
// and column. `file` and `line` are where the kernel is declared.
std::unique_ptr<const Contract> checked_contract(const std::string& signature,
                                                 Capabilities capabilities, const std::string& file,
                                                 int line);

// Draws cases until each dtype, attribute value, range and optional input in the signature has
// appeared in one. Throws SignatureError for a part that never appears, since it would silently go
// untested. Signatures with shapes written [...] are not checked, since there the operator's
// generator chooses what suits it.
void check_that_parts_are_used(const Contract& contract);

}  // namespace shapefuzz
