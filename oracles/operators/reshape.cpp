// ONNX Reshape: the same elements under another shape. In `shape`, one -1 stands for whatever is
// left, and 0 copies the input's dim unless `allowzero` is set.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

// Draws a shape of this rank whose dims have the same product as `factors`.
Shape group(const Shape& factors, int rank, Choices& choose) {
  Shape shape = Shape::filled(rank, 1);
  for (const int64_t factor : factors) shape[choose.integer(0, rank - 1)] *= factor;
  return shape;
}

void draw(Choices& choose, Draft& draft) {
  const Shape factors = choose.shape();
  const RankRange ranks = {.min_rank = factors.rank() == 0 ? 0 : 1};
  const Shape from = choose.chance(40) ? group(factors, choose.rank(ranks), choose) : factors;
  Shape to = choose.chance(75) ? group(factors, choose.rank(ranks), choose) : from;
  const bool allows_zero = choose.chance(from.elements() == 0 ? 70 : 30);

  for (int axis = 0; axis < std::min(from.rank(), to.rank()); ++axis) {
    if (!allows_zero && to[axis] == from[axis] && choose.chance(30)) to[axis] = 0;
  }
  if (to.rank() > 0 && choose.chance(40)) to[choose.integer(0, to.rank() - 1)] = -1;
  draft.attr("allowzero", int64_t{allows_zero});
  draft.input(from);
  draft.parameter(Tensor::list(to));
}

Inferred infer(const Case& c) {
  const Tensor& data = c.input(0);
  if (c.input(1).rank() != 1) return invalid("shape is not a list");
  Shape shape = Shape::of(c.integers(1));
  std::optional<int> inferred_axis;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] < -1) return invalid("a dim is below -1");
    if (shape[axis] == -1) {
      if (inferred_axis) return invalid("more than one dim is -1");
      inferred_axis = axis;
    } else if (shape[axis] == 0 && c.attr("allowzero") == 0) {
      if (axis >= data.rank()) return invalid("a 0 has no dim of the input to copy");
      shape[axis] = data.dim(axis);
    }
  }

  if (inferred_axis) {
    const int64_t others = shape.with(*inferred_axis, 1).elements();
    shape[*inferred_axis] = others == 0 ? 0 : data.size() / others;
    if (others == 0 && data.size() > 0) return invalid("-1 cannot make up for a dim of 0");
    // ONNX refuses this, and other libraries infer 0.
    if (others == 0)
      return {TensorType{data.dtype, shape}, unspecified("-1 could be anything beside a dim of 0")};
  }
  if (shape.elements() != data.size()) return invalid("the numbers of elements differ");
  return {TensorType{data.dtype, shape}, check_flags(c, {"allowzero"})};
}

Expected reference(const Case& c, OutputTypes out) {
  const Values<Element> data(c.input(0));
  return tabulate_flat(out[0], [&](int64_t position) { return data[position]; });
}

const bool registered = register_operator({
    .name = "Reshape",
    .inputs = {{"data", all_types}, integer_list("shape")},
    .attributes = {integer_attribute("allowzero", 0)},
    .draw = draw,
    .infer = infer,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz
