// ONNX Concat: joins its inputs along `axis`.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 1});
  const int64_t axis = choose.axis(shape.rank());
  const auto along = static_cast<int>(wrap(axis, shape.rank()));
  draft.attr("axis", axis);
  draft.input(shape);
  for (int left = choose.one_of({1, 1, 0, 2, 2, 7}); left > 0; --left)
    draft.input(choose.chance(30) ? shape : shape.with(along, choose.integer(0, shape[along] + 2)));
}

Inferred infer(const Case& c) {
  const Tensor& first = c.input(0);
  const std::optional<int> axis = normalize_axis(c.attr("axis"), first.rank());
  if (!axis) return invalid("the axis is out of range");
  TensorType y{first.dtype, first.shape.with(*axis, 0)};
  for (const std::optional<Tensor>& input : c.inputs) {
    if (input->rank() != first.rank() || input->shape.without(*axis) != first.shape.without(*axis))
      return invalid("the shapes differ on another axis");
    y.shape[*axis] += input->dim(*axis);
  }
  return y;
}

Expected reference(const Case& c, OutputTypes out) {
  const int axis = axis_of(c);
  Tensor y = Tensor::unset(out[0].dtype, out[0].shape);
  int64_t filled = 0;
  for (int64_t outer = 0; filled < y.size(); ++outer) {
    for (const std::optional<Tensor>& input : c.inputs) {
      const int64_t run = input->shape.from(axis).elements();
      for (int64_t i = 0; i < run; ++i) y.copy_element(filled++, *input, outer * run + i);
    }
  }
  return y;
}

const bool registered = register_operator({
    .name = "Concat",
    .inputs = {{.name = "input", .dtypes = all_types, .variadic = true}},
    .attributes = {required(axis_attribute("axis", 0))},
    .draw = draw,
    .infer = infer,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz
