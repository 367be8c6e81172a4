// Supports operators that users define. The kernel's signature gives the inputs, attributes and
// output shapes, and the user's reference function gives the values.
#pragma once

#include <shapefuzz/reference.hpp>

#include "core/signature/signature.hpp"
#include "oracles/framework/operator.hpp"
#include "oracles/gradients/backward_pass.hpp"

namespace shapefuzz {

// A user's reference that is written as arithmetic, in whatever language.
using Reference = std::function<void(ReferenceCall&)>;

// Makes the operator that a signature describes, with no `draw` and no `reference`. The signature
// must outlive it. Throws SignatureError.
Operator operator_from(const Signature& signature);

// Returns the narrowest float type among the tensors, which limits what a kernel can be held to.
DType narrowest_float(const Case& c, OutputTypes outputs);

// Runs a user's reference on a case. Throws Error if the reference misuses its call.
Expected run_reference(const Reference& reference, const Signature& signature, const Case& c,
                       OutputTypes outputs);

// Does the same for a case of the operator's backward pass.
Expected differentiate_reference(const Reference& reference, const BackwardPass& pass,
                                 const Case& c, OutputTypes outputs);

// Returns an Expected that runs a user's SHAPEFUZZ_CHECK on a kernel's outputs. The signature must
// outlive it.
Expected expect_properties(ReferenceFunction check, const Signature& signature, const Case& c,
                           OutputTypes outputs);

}  // namespace shapefuzz
