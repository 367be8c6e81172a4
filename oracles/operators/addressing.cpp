// Draws and checks the indices of gathers and scatters, and turns them into positions in `data`.

#include "oracles/operators/addressing.hpp"

namespace shapefuzz {
namespace {

Inferred selected_elements(const Case& c) {
  const Tensor& data = c.input(0);
  const TensorType selected{data.dtype, c.input(1).shape};
  if (!normalize_axis(c.attr("axis"), data.rank())) return invalid("the axis is out of range");
  if (selected.shape.rank() != data.rank())
    return invalid("the indices do not have the data's rank");
  for (int axis = 0; axis < data.rank(); ++axis) {
    if (axis == axis_of(c) || selected.shape[axis] <= data.dim(axis)) continue;
    const Validity validity = stray_index(selected);
    return validity.is_invalid() ? invalid("the indices are larger than the data on another axis")
                                 : Inferred(selected, validity);
  }
  return selected;
}

Domain domain_of_elements(const Case& c, int input) {
  if (input != 1) return {};
  return {.structure = indices_in(index_range(c.input(0).dim(axis_of(c))),
                                  {.mostly_distinct = c.has_input(2)})};
}

bool are_elements_in_range(const Case& c) {
  return all_within(c.input(1), index_range(c.input(0).dim(axis_of(c))));
}

Buffer<int64_t> places_of_elements(const Case& c) {
  const int axis = axis_of(c);
  const int64_t length = c.input(0).dim(axis);
  const Strides strides = dense_strides(c.input(0).shape);
  Buffer<int64_t> places = c.integers(1);
  int64_t* place = places.data();
  for_each_index(c.input(1).shape, [&](const Index& at) {
    *place = offset_of(at.with(axis, wrap(*place, length)), strides);
    ++place;
  });
  return places;
}

int64_t batch_dims_of(const Case& c) { return c.has_attr("batch_dims") ? c.attr("batch_dims") : 0; }

// Returns the dims of data that a tuple indexes.
Shape tuple_dims_of(const Case& c) {
  const auto first = static_cast<int>(batch_dims_of(c));
  return c.input(0).shape.slice(first, first + static_cast<int>(c.input(1).shape.back()));
}

Inferred selected_by_tuples(const Case& c) {
  const Shape& data = c.input(0).shape;
  const Shape& indices = c.input(1).shape;
  if (batch_dims_of(c) < 0 || batch_dims_of(c) >= std::min(data.rank(), indices.rank()))
    return invalid("the data or the indices have no axis after the batch");
  const auto batch = static_cast<int>(batch_dims_of(c));
  if (data.slice(0, batch) != indices.slice(0, batch)) return invalid("the batch dims differ");
  if (indices.back() > data.rank() - batch)
    return invalid("a tuple has more indices than there are axes");
  if (indices.back() == 0)
    return c.has_input(2) ? out_of_contract("the tuples are empty")
                          : invalid("the tuples are empty");
  return TensorType{c.input(0).dtype, indices.without(indices.rank() - 1) +
                                          data.from(batch + static_cast<int>(indices.back()))};
}

Domain domain_of_tuples(const Case& c, int input) {
  if (input != 1 || c.input(1).shape.back() == 0) return {};
  return {.structure = index_tuples(tuple_dims_of(c), {.mostly_distinct = c.has_input(2)})};
}

bool are_tuples_in_range(const Case& c) {
  const Shape dims = tuple_dims_of(c);
  for (int64_t at = 0, size = c.input(1).size(); at < size; ++at) {
    if (!index_range(dims[at % dims.rank()]).contains(c.input(1).integer(at))) return false;
  }
  return true;
}

Buffer<int64_t> places_of_tuples(const Case& c) {
  const Shape dims = tuple_dims_of(c);
  const auto batch = static_cast<int>(batch_dims_of(c));
  const int64_t slice_size = c.input(0).shape.from(batch + dims.rank()).elements();
  const int64_t batch_size = c.input(1).shape.from(batch).elements();
  Buffer<int64_t> places;
  for (int64_t first = 0; first < c.input(1).size(); first += dims.rank()) {
    int64_t slice = first / batch_size;
    for (int axis = 0; axis < dims.rank(); ++axis) {
      const int64_t index = c.input(1).integer(first + axis);
      slice = slice * dims[axis] + wrap(index, dims[axis]);
    }
    for (int64_t i = 0; i < slice_size; ++i) places.push_back(slice * slice_size + i);
  }
  return places;
}

}  // namespace

constinit const Addressing by_element = {selected_elements, domain_of_elements,
                                         are_elements_in_range, places_of_elements};
constinit const Addressing by_tuple = {selected_by_tuples, domain_of_tuples, are_tuples_in_range,
                                       places_of_tuples};

Shape draw_elements(Choices& choose, Draft& draft) {
  const int rank = choose.rank({.min_rank = 1});
  choose.plan_dims(rank + 1);
  const Shape shape = choose.dims(rank);
  const int64_t axis = choose.axis(rank);
  const auto along = static_cast<int>(wrap(axis, rank));
  Shape selected = shape;
  for (int64_t& dim : selected) {
    if (choose.chance(20)) dim = choose.integer(std::min<int64_t>(dim, 1), dim);
  }
  if (shape[along] > 0 && choose.chance(50)) selected[along] = choose.dim();
  draft.attr("axis", axis);
  draft.input(shape);
  draft.input(selected);
  return selected;
}

Shape draw_tuples(Choices& choose, Draft& draft, bool may_be_batched) {
  const int rank = choose.rank({.min_rank = 1, .max_rank = 5});
  const int list_rank = choose.weighted({2, 6, 2});
  choose.plan_dims(rank + list_rank);
  const Shape shape = choose.dims(rank);
  const int batch =
      may_be_batched && choose.chance(35) ? static_cast<int>(choose.integer(0, rank - 1)) : 0;
  const auto covered = static_cast<int>(choose.integer(1, rank - batch));
  Shape list = shape.slice(0, batch) + choose.dims(list_rank);
  if (shape.slice(batch, batch + covered).elements() == 0 && list.elements() > 0)
    list = shape.slice(0, batch) + Shape{0};
  if (may_be_batched) draft.attr("batch_dims", int64_t{batch});
  draft.input(shape);
  draft.input(list + Shape{covered});
  return list + shape.from(batch + covered);
}

}  // namespace shapefuzz
