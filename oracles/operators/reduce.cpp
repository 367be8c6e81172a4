// ONNX ReduceSum: sums along `axes`, which are all axes if none is given.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape();
  draft.attr("keepdims", choose.integer(0, 1));
  draft.attr("noop_with_empty_axes", int64_t{choose.chance(15)});
  draft.input(shape);
  if (!choose.chance(85)) return;

  Shape axes;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (choose.chance(shape.rank() == 1 ? 85 : 50))
      axes.push_back(choose.either_sign(axis, shape.rank()));
  }
  if (choose.chance(25)) std::reverse(axes.begin(), axes.end());
  if (draft.may_be_invalid && axes.rank() > 0 && choose.chance(20)) axes.push_back(axes[0]);
  draft.parameter(Tensor::list(axes));
}

// 1 for each axis that is reduced.
Shape reduced_axes(const Case& c) {
  const Buffer<int64_t> axes = c.integers(1);
  const int rank = c.input(0).rank();
  Shape is_reduced =
      Shape::filled(rank, axes.empty() && c.attr("noop_with_empty_axes") == 0 ? 1 : 0);
  for (const int64_t axis : axes) is_reduced[wrap(axis, rank)] = 1;
  return is_reduced;
}

Inferred infer(const Case& c) {
  const Tensor& data = c.input(0);
  if (c.has_input(1) && c.input(1).rank() != 1) return invalid("axes is not a list");
  if (c.has_input(1) && !all_within(c.input(1), indices_into(data.rank())))
    return invalid("an axis is out of range");

  const Shape is_reduced = reduced_axes(c);
  TensorType out{data.dtype};
  for (int axis = 0; axis < data.rank(); ++axis) {
    if (is_reduced[axis] == 0 || c.attr("keepdims") != 0)
      out.shape.push_back(is_reduced[axis] == 0 ? data.dim(axis) : 1);
  }
  if (c.has_input(1) && c.input(1).size() > std::count(is_reduced.begin(), is_reduced.end(), 1)) {
    return {out, out_of_contract("an axis is repeated")};
  }
  return {out, check_flags(c, {"keepdims", "noop_with_empty_axes"})};
}

Expected reference(const Case& c, OutputTypes out) {
  const Shape is_reduced = reduced_axes(c);
  Shape kept = c.input(0).shape;
  for (int axis = 0; axis < kept.rank(); ++axis) {
    if (is_reduced[axis] != 0) kept[axis] = 1;
  }
  const Strides to_output = broadcast_strides(kept, kept.rank());

  return with_numbers_of(out[0].dtype, [&]<class T>() {
    const Values<T> data(c.input(0));
    Buffer<T> sums(kept.elements());
    int64_t position = 0;
    for_each_index(data.shape(),
                   [&](const Index& at) { sums[offset_of(at, to_output)] += data[position++]; });
    return tabulate_flat(out[0], [&](int64_t at) { return sums[at]; });
  });
}

const bool registered = register_operator({
    .name = "ReduceSum",
    .inputs = {{"data", float_types | index_types}, axis_list("axes", true)},
    .attributes = {integer_attribute("keepdims", 1), integer_attribute("noop_with_empty_axes", 0)},
    .draw = draw,
    .infer = infer,
    .reference = reference,
});

}  // namespace
}  // namespace shapefuzz
