// Runs the reference or the check that a user wrote for an operator, to get a case's expected
// outputs.
#pragma once

#include <shapefuzz/reference.hpp>

#include "core/signature/signature.hpp"
#include "oracles/framework/operator.hpp"
#include "oracles/gradients/backward_pass.hpp"

namespace shapefuzz {

// A user's reference that is written as arithmetic, in whatever language.
using Reference = std::function<void(ReferenceCall&)>;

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
