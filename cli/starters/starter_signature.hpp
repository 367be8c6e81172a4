// The signature that `init` gives an operator.
#pragma once

#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// The form that its kernels usually have, if we know one, and otherwise the derived one.
std::string starter_signature(const Operator& op);

// A plain case from the operator's own generator, with a symbol for each dim that is free to
// change.
std::string derived_signature(const Operator& op);

}  // namespace shapefuzz
