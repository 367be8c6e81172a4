// ONNX Transpose: axis i of y is axis perm[i] of x. Without `perm`, the axes are reversed.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

Buffer<int64_t> order_of(const Case& c) {
  if (c.has_attr("perm")) return c.list_attr("perm");
  Buffer<int64_t> order = first_axes(c.input(0).rank());
  std::ranges::reverse(order);
  return order;
}

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape();
  draft.input(shape);
  if (shape.rank() == 0 || !choose.chance(85)) return;
  Buffer<int64_t> order = first_axes(shape.rank());
  for (int axis = 0; axis < shape.rank(); ++axis)
    std::swap(order[axis], order[choose.integer(axis, shape.rank() - 1)]);
  if (draft.may_be_invalid && choose.chance(20)) order.back() = order.front();
  draft.attr("perm", order);
}

Inferred infer(const Case& c) {
  const Tensor& x = c.input(0);
  if (!std::ranges::is_permutation(order_of(c), first_axes(x.rank())))
    return invalid("perm does not name each axis once");
  return TensorType{x.dtype, permuted(x.shape, order_of(c))};
}

Expected reference(const Case& c, OutputTypes out) {
  return copy_transposed(c.input(0), out[0], c.input(0).shape, order_of(c));
}

const bool registered = register_operator({
    .name = "Transpose",
    .inputs = {{"data", all_types}},
    .attributes = {{.name = "perm", .type = AttributeType::integers, .is_axis = true}},
    .draw = draw,
    .infer = infer,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz
