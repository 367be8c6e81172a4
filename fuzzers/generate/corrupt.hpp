// Turns a valid case into an invalid one by making one small mistake in it, to test a kernel's
// validation.
#pragma once

#include "core/case/choices.hpp"
#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// Changes a dim, a rank, an axis or a parameter of a case whose data has not been drawn yet. The
// result may still be valid, so the caller must ask the operator's shape inference.
void corrupt(const Operator& op, Case& c, Choices& choose);

}  // namespace shapefuzz
