// Invalid cases, made from valid ones by one small mistake.
#pragma once

#include "core/case/choices.hpp"
#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// Changes a dim, a rank, an axis or a parameter of a case that has no values yet. The result may
// still be valid: the shape rule decides.
void corrupt(const Operator& op, Case& c, Choices& choose);

}  // namespace shapefuzz
