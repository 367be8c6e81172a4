// ONNX Slice: along each of `axes`, every `steps`-th element from `starts` up to `ends`. A negative
// start or end counts from the back, and both are clamped to the axis.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

enum Input : std::uint8_t { data, starts, ends, axes, steps };

int64_t draw_limit(Choices& choose, int64_t position, int64_t length, IntegerRange type) {
  if (!choose.chance(15))
    return position < length ? choose.either_sign(position, length) : position;
  return choose.one_of<int64_t>({type.high, type.low, -1, length + 1, -length - 1, INT32_MAX});
}

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 1});
  const DType dtype = choose.one_of({DType::i64, DType::i64, DType::i32});
  const bool has_axes = choose.chance(70);
  const bool has_steps = choose.chance(60);
  Buffer<int64_t> which = draw_axes(choose, shape.rank());
  if (!has_axes) which.resize(shape.rank());
  Buffer<int64_t> from, to, by;
  for (int i = 0; i < which.size(); ++i) {
    const int64_t length = shape[has_axes ? wrap(which[i], shape.rank()) : i];
    const int64_t step =
        has_steps ? choose.one_of<int64_t>({1, 1, 2, -1, -1, 3, -2, length + 1}) : 1;
    const int64_t low = choose.integer(0, length / 2);
    const int64_t high = length - choose.integer(0, length / 2);
    from.push_back(draw_limit(choose, step > 0 ? low : high, length, range_of(dtype)));
    to.push_back(draw_limit(choose, step > 0 ? high : low, length, range_of(dtype)));
    by.push_back(step);
  }
  draft.input(shape);
  draft.parameter(Tensor::list(from, dtype));
  draft.parameter(Tensor::list(to, dtype));
  has_axes ? draft.parameter(Tensor::list(which, dtype)) : draft.leave_out();
  if (has_steps) draft.parameter(Tensor::list(by, dtype));
}

struct View {
  Shape shape;
  Strides strides;
  int64_t first = 0;
};

View view_of(const Case& c) {
  const Tensor& x = c.input(data);
  const Strides dense = dense_strides(x.shape);
  View view{x.shape, dense};
  for (int64_t i = 0; i < c.input(starts).size(); ++i) {
    const int64_t axis = c.has_input(axes) ? wrap(c.input(axes).integer(i), x.rank()) : i;
    const int64_t length = x.dim(axis);
    // Any step longer than the axis takes at most one element, so clamping it only avoids overflow.
    const int64_t step =
        c.has_input(steps) ? std::clamp(c.input(steps).integer(i), -length - 1, length + 1) : 1;
    const int64_t last = step > 0 ? length : length - 1;
    const int64_t start =
        std::min(std::max<int64_t>(wrap(c.input(starts).integer(i), length), 0), last);
    const int64_t end = std::min(
        std::max<int64_t>(wrap(c.input(ends).integer(i), length), step > 0 ? 0 : -1), last);
    const int64_t distance = std::max<int64_t>(step > 0 ? end - start : start - end, 0);
    view.shape[axis] = (distance + std::abs(step) - 1) / std::abs(step);
    view.strides[axis] = dense[axis] * step;
    view.first += dense[axis] * start;
  }
  return view;
}

Inferred infer(const Case& c) {
  for (const Input input : {starts, ends, axes, steps}) {
    if (c.has_input(input) && c.input(input).shape != Shape{c.input(starts).size()})
      return invalid("the parameters are not lists of one length");
  }
  if (!c.has_input(axes) && c.input(starts).size() > c.input(data).rank())
    return invalid("there are more starts than axes");
  if (std::ranges::count(c.integers(steps), 0) > 0) return invalid("a step is 0");
  const Validity validity = check_axes(c, axes);
  if (validity.is_invalid()) return validity;
  return {TensorType{c.input(data).dtype, view_of(c).shape},
          c.input(data).rank() == 0 ? out_of_contract("a scalar is sliced") : validity};
}

Expected reference(const Case& c, OutputTypes out) {
  const View view = view_of(c);
  return copy_strided(c.input(data), out[0], view.shape, view.strides, view.first);
}

InputDefinition index_list(Name name, bool optional, bool is_axis = false) {
  return {name, index_types, TypeGroup::second, optional, false, Parameter::list, is_axis};
}

const bool registered = register_operator({
    .name = "Slice",
    .inputs = {{"data", all_types},
               index_list("starts", false),
               index_list("ends", false),
               index_list("axes", true, true),
               index_list("steps", true)},
    .draw = draw,
    .infer = infer,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz
