// Draws operands that broadcast together, and infers the shape of an elementwise output.

#include "oracles/operators/elementwise.hpp"

namespace shapefuzz {

void draw_operands(Choices& choose, Draft& draft, int count) {
  const Shape full = choose.shape();
  for (int operand = 0; operand < count; ++operand) draft.input(choose.broadcast_from(full));
}

Inferred broadcast_all(const Case& c, DType dtype) {
  std::optional<Shape> shape = Shape();
  for (const std::optional<Tensor>& input : c.inputs) {
    shape = broadcast(*shape, input->shape);
    if (!shape) return invalid("the shapes do not broadcast");
  }
  return TensorType{dtype, *shape};
}

Operator unary_operator(Name name, DTypeSet dtypes) {
  return {.name = name,
          .inputs = {{"x", dtypes}},
          .draw = [](Choices& choose, Draft& draft) { draft.input(choose.shape()); },
          .infer = [](const Case& c) -> Inferred { return c.input(0); }};
}

Operator binary_operator(Name name, DTypeSet dtypes) {
  return {.name = name,
          .inputs = {{"a", dtypes}, {"b", dtypes}},
          .draw = [](Choices& choose, Draft& draft) { draw_operands(choose, draft, 2); },
          .infer = [](const Case& c) { return broadcast_all(c, c.input(0).dtype); }};
}

}  // namespace shapefuzz
