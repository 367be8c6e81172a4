// ONNX Add: the elementwise sum, with NumPy's broadcasting.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape full = choose.shape();
  draft.input(choose.broadcast_from(full));
  draft.input(choose.broadcast_from(full));
}

Inferred infer(const Case& c) {
  const std::optional<Shape> shape = broadcast(c.input(0).shape, c.input(1).shape);
  if (!shape) return invalid("the shapes do not broadcast");
  return TensorType{c.input(0).dtype, *shape};
}

Expected reference(const Case& c, OutputTypes out) {
  return with_numbers_of(out[0].dtype, [&]<class T>() {
    const Values<T> a(c.input(0), out[0].shape.rank());
    const Values<T> b(c.input(1), out[0].shape.rank());
    return tabulate(out[0], [&](const Index& at) { return a[at] + b[at]; });
  });
}

const bool registered = register_operator({
    .name = "Add",
    .inputs = {{"a", number_types}, {"b", number_types}},
    .draw = draw,
    .infer = infer,
    .reference = reference,
});

}  // namespace
}  // namespace shapefuzz
