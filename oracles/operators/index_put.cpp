// PyTorch's index_put, out of place: y is x with y[indices] = values, or += with `accumulate`.
//
// The inputs between x and values index x's leading axes. An integer tensor indexes one axis, and
// a mask as many as it has: it stands for the list of its true positions. The indices broadcast
// together, and values broadcasts to their shape followed by x's other axes.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

bool is_mask(const Tensor& index) { return index.dtype == DType::boolean; }
int axes_covered(const Tensor& index) { return is_mask(index) ? index.rank() : 1; }
int index_count(const Case& c) { return static_cast<int>(c.inputs.size()) - 2; }
const Tensor& values_of(const Case& c) { return *c.inputs.back(); }

// Returns the first axis of x that the index at this position covers. For the position after the
// last index, it returns the first axis that none covers.
int first_axis(const Case& c, int position) {
  int axis = 0;
  for (int earlier = 1; earlier < position; ++earlier) axis += axes_covered(c.input(earlier));
  return axis;
}

Shape slice_shape(const Case& c) {
  return c.input(0).shape.from(first_axis(c, index_count(c) + 1));
}

void draw(Choices& choose, Draft& draft) {
  const int rank = choose.rank({.min_rank = 1, .max_rank = 6});
  choose.plan_dims(rank + 1);
  const Shape shape = choose.dims(rank);
  const int covered =
      choose.chance(30) ? static_cast<int>(choose.integer(1, std::min(rank, 3))) : 1;
  const int64_t accumulates = choose.integer(0, 1);
  draft.attr("accumulate", accumulates);
  draft.input(shape);

  Shape selected;
  if (choose.chance(40)) {
    const int64_t slots = shape.slice(0, covered).elements();
    selected = {choose.chance(85) ? choose.integer(0, slots) : 0};
    draft.input(shape.slice(0, covered), DType::boolean);
  } else {
    selected = choose.dims(choose.weighted({1, 7, 2}));
    // More indices than places would assign one twice.
    if (accumulates == 0 && selected.elements() > shape[0] && !choose.chance(10))
      selected = {shape[0]};
    const DType dtype = choose.one_of({DType::i64, DType::i32});
    for (int axis = 0; axis < covered; ++axis)
      draft.input(axis == 0 ? selected : choose.broadcast_from(selected), dtype);
  }
  draft.input(choose.broadcast_from(selected + shape.from(covered)));
}

// Whether values of shape `from` broadcast to `to`, once any extra leading dims of 1 are dropped.
bool can_fill(Shape from, const Shape& to) {
  while (from.rank() > to.rank() && from[0] == 1) from = from.from(1);
  return broadcasts_to(from, to);
}

// How many positions a mask selects depends on its values, so `slices_of` checks the shapes again.
Inferred infer(const Case& c) {
  const Tensor& x = c.input(0);
  if (first_axis(c, index_count(c) + 1) > x.rank())
    return invalid("there are more indices than axes");
  std::optional<Shape> selected = Shape();
  bool has_mask = false;
  for (int position = 1; position <= index_count(c) && selected; ++position) {
    const Tensor& index = c.input(position);
    if (!is_mask(index)) {
      selected = broadcast(*selected, index.shape);
      continue;
    }
    if (index.rank() == 0) return {x, out_of_contract("a mask is a scalar")};
    const int axis = first_axis(c, position);
    if (index.shape != x.shape.slice(axis, axis + index.rank()))
      return invalid("a mask does not have the shape of its axes");
    has_mask = true;
  }
  if (!selected) return invalid("the indices do not broadcast");
  if (!has_mask && !can_fill(values_of(c).shape, *selected + slice_shape(c)))
    return invalid("the values do not broadcast to what is indexed");
  return {x, check_flags(c, {"accumulate"})};
}

Domain domain(const Case& c, int input) {
  if (input == 0 || input > index_count(c)) return {};
  if (!is_mask(c.input(input)))
    return {.structure = indices_in(index_range(c.input(0).dim(first_axis(c, input))),
                                    {.mostly_distinct = c.attr("accumulate") == 0})};
  const int row_axis = values_of(c).rank() - slice_shape(c).rank() - 1;
  return {.structure = row_axis < 0 ? nullptr : mask_selecting(values_of(c).dim(row_axis))};
}

// What one index adds to the position in x, for each of its selections.
struct Offsets {
  Shape shape;
  Buffer<int64_t> values;
};

std::optional<Offsets> offsets_of(const Case& c, int position) {
  const Tensor& index = c.input(position);
  const int axis = first_axis(c, position);
  const int64_t stride = c.input(0).shape.from(axis + axes_covered(index)).elements();
  Offsets offsets{index.shape};
  for (int64_t at = 0; at < index.size(); ++at) {
    if (is_mask(index)) {
      if (index.integer(at) != 0) offsets.values.push_back(at * stride);
    } else {
      if (!index_range(c.input(0).dim(axis)).contains(index.integer(at))) return std::nullopt;
      offsets.values.push_back(wrap(index.integer(at), c.input(0).dim(axis)) * stride);
    }
  }
  if (is_mask(index)) offsets.shape = {static_cast<int64_t>(offsets.values.size())};
  return offsets;
}

// The position in x of each slice that the indices select, if their values are valid.
struct Slices {
  Validity validity;
  Offsets starts;
};

Slices slices_of(const Case& c) {
  Offsets starts{{}, {0}};
  for (int position = 1; position <= index_count(c); ++position) {
    const std::optional<Offsets> offsets = offsets_of(c, position);
    if (!offsets) {
      const bool is_unused = slice_shape(c).elements() == 0 || index_count(c) > 1;
      return {is_unused ? out_of_contract("an index that may go unused is out of range")
                        : invalid("an index is out of range")};
    }
    const std::optional<Shape> shape = broadcast(starts.shape, offsets->shape);
    if (!shape) return {invalid("the indices do not broadcast")};
    const Strides earlier = broadcast_strides(starts.shape, shape->rank());
    const Strides added = broadcast_strides(offsets->shape, shape->rank());
    Offsets both{*shape};
    for_each_index(*shape, [&](const Index& at) {
      both.values.push_back(starts.values[offset_of(at, earlier)] +
                            offsets->values[offset_of(at, added)]);
    });
    starts = std::move(both);
  }
  if (!can_fill(values_of(c).shape, starts.shape + slice_shape(c)))
    return {invalid("the values do not broadcast to what is indexed")};
  return {.starts = std::move(starts)};
}

// Calls `put(position in y, position in values)` for each element that is indexed.
template <class Put>
void for_each_put(const Case& c, const Offsets& starts, const Put& put) {
  const Shape indexed = starts.shape + slice_shape(c);
  const int64_t slice_size = slice_shape(c).elements();
  Shape value_shape = values_of(c).shape;
  while (value_shape.rank() > indexed.rank()) value_shape = value_shape.from(1);
  const Strides value_strides = broadcast_strides(value_shape, indexed.rank());
  int64_t done = 0;
  for_each_index(indexed, [&](const Index& at) {
    put(starts.values[done / slice_size] + done % slice_size, offset_of(at, value_strides));
    ++done;
  });
}

const auto formula = on_numbers([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
  const bool accumulates = c.attr("accumulate") != 0;
  const Values<T>& values = in[index_count(c) + 1];
  Values<T> y = in[0].copy();
  for_each_put(c, slices_of(c).starts, [&](int64_t to, int64_t from) {
    y.set(to, accumulates ? y[to] + values[from] : values[from]);
  });
  return y;
});

bool has_repeats(Buffer<int64_t> positions) {
  std::ranges::sort(positions);
  return std::ranges::adjacent_find(positions) != positions.end();
}

Expected reference(const Case& c, OutputTypes out) {
  const auto [validity, starts] = slices_of(c);
  if (!validity.is_defined()) return validity;
  if (c.attr("accumulate") != 0) return evaluate(*formula, c, out);
  if (slice_shape(c).elements() > 0 && has_repeats(starts.values))
    return unspecified("an element is assigned twice");
  // Assigned elements must come back bit for bit.
  Tensor y = c.input(0);
  y.layout = {};
  for_each_put(c, starts,
               [&](int64_t to, int64_t from) { y.copy_element(to, values_of(c), from); });
  return y;
}

const bool registered = register_operator({
    .name = "IndexPut",
    .inputs = {{"x", number_types},
               {.name = "index",
                .dtypes = index_types | DTypeSet{DType::boolean},
                .group = TypeGroup::own,
                .variadic = true},
               {"values", number_types}},
    .attributes = {integer_attribute("accumulate", 0)},
    .draw = draw,
    .infer = infer,
    .domain = domain,
    .formula = formula,
    .reference = reference,
    .accumulates_in_place = true,
    .is_in_onnx = false,
});

}  // namespace
}  // namespace shapefuzz
