// Supports operators that users define. The kernel's signature gives the inputs, attributes and
// output shapes, and the user's reference function gives the values.
#pragma once

#include "core/signature/signature.hpp"
#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// Makes the operator that a signature describes, with no `draw` and no `reference`. The signature
// must outlive it. Throws SignatureError.
Operator operator_from(const Signature& signature);

// Returns the narrowest float type among the tensors, which limits what a kernel can be held to.
DType narrowest_float(const Case& c, OutputTypes outputs);

}  // namespace shapefuzz
