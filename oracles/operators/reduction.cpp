// Draws and checks a reduction's axes, and finds the input elements behind each output element.

#include "oracles/operators/reduction.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape();
  draft.attr("keepdims", choose.integer(0, 1));
  draft.attr("noop_with_empty_axes", int64_t{choose.chance(15)});
  draft.input(shape);
  if (!choose.chance(85)) return;
  Buffer<int64_t> axes = draw_axes(choose, shape.rank());
  if (draft.may_be_invalid && !axes.empty() && choose.chance(20)) axes.push_back(axes[0]);
  draft.parameter(Tensor::list(axes));
}

// Returns 1 for each axis that is reduced, and 0 for the others.
Shape reduced_axes(const Case& c) {
  const Buffer<int64_t> axes = c.integers(1);
  const int rank = c.input(0).rank();
  Shape is_reduced =
      Shape::filled(rank, axes.empty() && c.attr("noop_with_empty_axes") == 0 ? 1 : 0);
  for (const int64_t axis : axes) is_reduced[wrap(axis, rank)] = 1;
  return is_reduced;
}

// Returns the input's shape with only the reduced axes, or only the others. The rest become 1.
Shape part_of(const Case& c, bool reduced) {
  const Shape is_reduced = reduced_axes(c);
  Shape shape = c.input(0).shape;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if ((is_reduced[axis] != 0) != reduced) shape[axis] = 1;
  }
  return shape;
}

Inferred infer(const Case& c) {
  const Tensor& data = c.input(0);
  const Validity axes = check_axes(c, 1);
  if (axes.is_invalid()) return axes;
  const Shape is_reduced = reduced_axes(c);
  TensorType out{data.dtype};
  for (int axis = 0; axis < data.rank(); ++axis) {
    if (is_reduced[axis] == 0 || c.attr("keepdims") != 0)
      out.shape.push_back(is_reduced[axis] == 0 ? data.dim(axis) : 1);
  }
  return {out, axes & check_flags(c, {"keepdims", "noop_with_empty_axes"})};
}

// Lists the input's positions along only the reduced axes, or only the others.
Buffer<int64_t> positions_in(const Case& c, bool reduced) {
  const Shape part = part_of(c, reduced);
  const Strides strides = dense_strides(c.input(0).shape);
  Buffer<int64_t> positions;
  positions.reserve(part.elements());
  for_each_index(part, [&](const Index& at) { positions.push_back(offset_of(at, strides)); });
  return positions;
}

}  // namespace

Operator reduction_operator(Name name) {
  return {
      .name = name,
      .inputs = {{"data", float_types | index_types}, axis_list("axes", true)},
      .attributes = {integer_attribute("keepdims", 1),
                     integer_attribute("noop_with_empty_axes", 0)},
      .draw = draw,
      .infer = infer,
  };
}

int64_t group_size(const Case& c) { return part_of(c, true).elements(); }

Domain domain_of_sum(const Case& c, int /*input*/) {
  Domain domain{.terms = group_size(c)};
  const Shape is_reduced = reduced_axes(c);
  for (int axis = 0; axis < is_reduced.rank(); ++axis) {
    if (is_reduced[axis] != 0) domain.line_axis = axis;
  }
  return domain;
}

Domain domain_of_squares(const Case& c, int input) {
  Domain values = domain_of_products(c.input(0).dtype, group_size(c));
  values.is_paired = false;
  values.line_axis = domain_of_sum(c, input).line_axis;
  return values;
}

template <class T>
Groups<T>::Groups(const Case& c, const Values<T>& data)
    : data_(data),
      starts_(positions_in(c, false)),
      members_(starts_.empty() ? Buffer<int64_t>() : positions_in(c, true)),
      group_(members_.size()) {}

template class Groups<Real>;
template class Groups<ExactInt>;

Expected reduce_integers(const Case& c, const TensorType& type,
                         ExactInt (*total_of)(std::span<const ExactInt>),
                         const std::function<AnyOf(int64_t total)>& finish) {
  const Values<ExactInt> data(c.input(0));
  Groups<ExactInt> groups(c, data);
  Output<AnyOf> y(type);
  for (int64_t at = 0, size = type.shape.elements(); at < size; ++at) {
    const ExactInt total = total_of(groups[at]);
    if (!total.is_defined()) return out_of_contract("an integer overflows");
    y.set(at, finish(total.value()));
  }
  return y.finish();
}

}  // namespace shapefuzz
