// Chooses the signature that `shapefuzz init` gives an operator.
#pragma once

#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// Returns the operator's usual signature if one is listed, and otherwise the derived one.
std::string starter_signature(const Operator& op);

// Builds a signature from a plain case that the operator's generator draws, with a symbol for each
// dim that is free to change.
std::string derived_signature(const Operator& op);

}  // namespace shapefuzz
