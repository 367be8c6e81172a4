// ONNX Tile: repeats the input along each axis, as often as `repeats` says.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const int rank = choose.rank();
  choose.plan_dims(rank + 1);
  draft.input(choose.dims(rank));
  Shape repeats;
  for (int axis = 0; axis < rank; ++axis) repeats.push_back(choose.chance(50) ? choose.dim() : 1);
  draft.parameter(Tensor::list(repeats));
}

Inferred infer(const Case& c) {
  TensorType out = c.input(0);
  if (c.input(1).shape != Shape{out.shape.rank()})
    return invalid("there is not one count for each axis");
  if (!all_within(c.input(1), {.low = 0})) return invalid("a count is negative");
  for (int axis = 0; axis < out.shape.rank(); ++axis)
    out.shape[axis] = Shape{out.shape[axis], c.input(1).integer(axis)}.elements();
  return out;
}

Expected reference(const Case& c, OutputTypes out) {
  const Values<Element> x(c.input(0));
  return tabulate(out[0], [&](Index at) {
    for (int axis = 0; axis < x.rank(); ++axis) at[axis] %= x.dim(axis);
    return x[at];
  });
}

const bool registered = register_operator({
    .name = "Tile",
    .inputs = {{"input", all_types}, integer_list("repeats")},
    .draw = draw,
    .infer = infer,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz
