// Provides the inputs and shape rules that elementwise operators share.
#pragma once

#include "oracles/fast/elementwise.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {

// Draws `count` inputs that broadcast together.
void draw_operands(Choices& choose, Draft& draft, int count);

// Infers an output of the shape that all the inputs broadcast to.
Inferred broadcast_all(const Case& c, DType dtype);

// These return an Operator that lacks only its formula. The first has one input `x` of any shape,
// and the second has two inputs `a` and `b` that broadcast together.
Operator unary_operator(Name name, DTypeSet dtypes);
Operator binary_operator(Name name, DTypeSet dtypes);

// Gives `op` a formula and a fast path. `element_of(c, in)` returns the function from an index of
// the output to that element.
template <class ElementOf>
Operator with_elements(const ElementOf& element_of, Operator op) {
  op.formula = on_numbers([element_of](const Case& c, const auto& in, OutputTypes out) {
    return compute(out[0].shape, element_of(c, in));
  });
  op.fast_path = [element_of](const Case& c, OutputTypes out) {
    return streamed(element_of, c, out[0]);
  };
  return op;
}

}  // namespace shapefuzz
