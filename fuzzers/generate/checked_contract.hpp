// The contract of a kernel that is about to be tested.
#pragma once

#include <memory>

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// A mistake in the signature is an Error that gives its file, line and column.
std::unique_ptr<const Contract> checked_contract(const std::string& signature, Abilities abilities,
                                                 const std::string& file, int line);

}  // namespace shapefuzz
