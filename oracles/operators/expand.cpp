// ONNX Expand: broadcasts the input against `shape`. An input of [3, 1] and a `shape` of [2, 1, 4]
// give an output of [2, 3, 4].

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape full = choose.shape();
  Shape from = choose.broadcast_from(full);
  for (int64_t& dim : from) {
    if (choose.chance(25)) dim = 1;
  }
  draft.input(from);
  draft.parameter(Tensor::list(choose.chance(40) ? choose.broadcast_from(full) : full));
}

Inferred infer(const Case& c) {
  if (const Validity list = check_list(c, 1); list.is_invalid()) return list;
  if (!all_within(c.input(1), {.low = 0})) return invalid("a dim is negative");
  const std::optional<Shape> shape = broadcast(c.input(0).shape, Shape::of(c.integers(1)));
  if (!shape) return invalid("the shapes do not broadcast");
  return TensorType{c.input(0).dtype, *shape};
}

Expected reference(const Case& c, OutputTypes out) {
  const Tensor& x = c.input(0);
  return copy_strided(x, out[0], out[0].shape, broadcast_strides(x.shape, out[0].shape.rank()));
}

const bool registered = register_operator({
    .name = "Expand",
    .inputs = {{"input", all_types}, integer_list("shape")},
    .draw = draw,
    .infer = infer,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz
