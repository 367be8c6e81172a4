// The inputs and shape rules that elementwise operators share.
#pragma once

#include "oracles/reference.hpp"

namespace shapefuzz {

// Draws `count` inputs that broadcast together.
void draw_operands(Choices& choose, Draft& draft, int count);

// Infers an output of the shape that all the inputs broadcast to.
Inferred broadcast_all(const Case& c, DType dtype);

// Each starts an operator, which still needs its mathematics. The first has one input `x` of any
// shape, and the second has two inputs `a` and `b` that broadcast together.
Operator unary_operator(Name name, DTypeSet dtypes);
Operator binary_operator(Name name, DTypeSet dtypes);

}  // namespace shapefuzz
