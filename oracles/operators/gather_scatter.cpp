// ONNX's gathers and scatters by element and by tuple. A gather reads the places that `indices`
// name, and a scatter writes `updates` to them, in a copy of `data`.
//
//   GatherElements, ScatterElements  an index replaces its own coordinate along `axis`
//   GatherND, ScatterND              each row of the indices' last axis names a slice of data
//
// Where a scatter without a `reduction` names a place twice, any of the updates may stay.

#include "oracles/framework/compare.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

// A way of naming places.
struct Addressing {
  // The shape of what the indices select.
  Inferred (*selected)(const Case&);
  Domain (*domain)(const Case&, int input);
  // For each element selected, its position in data. Nothing if an index is out of range.
  std::optional<Buffer<int64_t>> (*places)(const Case&);
};

// By element.

// Returns the indices' shape.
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

std::optional<Buffer<int64_t>> places_of_elements(const Case& c) {
  const int axis = axis_of(c);
  const int64_t length = c.input(0).dim(axis);
  if (!all_within(c.input(1), index_range(length))) return std::nullopt;
  const Strides strides = dense_strides(c.input(0).shape);
  Buffer<int64_t> places = c.integers(1);
  int64_t* place = places.data();
  for_each_index(c.input(1).shape, [&](const Index& at) {
    *place = offset_of(at.with(axis, wrap(*place, length)), strides);
    ++place;
  });
  return places;
}

constexpr Addressing by_element = {selected_elements, domain_of_elements, places_of_elements};

// By tuple.

int64_t batch_dims_of(const Case& c) { return c.has_attr("batch_dims") ? c.attr("batch_dims") : 0; }

// The dims of data that a tuple indexes.
Shape tuple_dims_of(const Case& c) {
  const auto first = static_cast<int>(batch_dims_of(c));
  return c.input(0).shape.slice(first, first + static_cast<int>(c.input(1).shape.back()));
}

// Returns the shape of what is selected.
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

std::optional<Buffer<int64_t>> places_of_tuples(const Case& c) {
  const Shape dims = tuple_dims_of(c);
  const auto batch = static_cast<int>(batch_dims_of(c));
  const int64_t slice_size = c.input(0).shape.from(batch + dims.rank()).elements();
  const int64_t batch_size = c.input(1).shape.from(batch).elements();
  Buffer<int64_t> places;
  for (int64_t first = 0; first < c.input(1).size(); first += dims.rank()) {
    int64_t slice = first / batch_size;
    for (int axis = 0; axis < dims.rank(); ++axis) {
      const int64_t index = c.input(1).integer(first + axis);
      if (!index_range(dims[axis]).contains(index)) return std::nullopt;
      slice = slice * dims[axis] + wrap(index, dims[axis]);
    }
    for (int64_t i = 0; i < slice_size; ++i) places.push_back(slice * slice_size + i);
  }
  return places;
}

constexpr Addressing by_tuple = {selected_by_tuples, domain_of_tuples, places_of_tuples};

Operator gather(Name name, Addressing addressing, DTypeSet index_dtypes,
                const AttributeDefinition& attribute, void (*draw)(Choices&, Draft&)) {
  return {
      .name = name,
      .inputs = {{"data", all_types}, {"indices", index_dtypes, TypeGroup::own}},
      .attributes = {attribute},
      .draw = draw,
      .infer = addressing.selected,
      .domain = addressing.domain,
      .reference = [addressing](const Case& c, OutputTypes out) -> Expected {
        const std::optional<Buffer<int64_t>> places = addressing.places(c);
        if (!places) return stray_index(out[0]);
        const Values<Element> data(c.input(0));
        return tabulate_flat(out[0], [&](int64_t at) { return data[(*places)[at]]; });
      },
      .rounds = false,
  };
}

Expected overwrite(const Case& c, const Buffer<int64_t>& places) {
  Tensor y = c.input(0);
  y.layout = {};
  Buffer<std::uint8_t> is_written(y.size(), 0);
  bool has_repeats = false;
  for (int64_t i = 0; i < places.size(); ++i) {
    has_repeats |= std::exchange(is_written[places[i]], 1) != 0;
    y.copy_element(places[i], c.input(2), i);
  }
  Expected expected = std::move(y);
  if (!has_repeats) return expected;
  expected.stores_may_race = true;
  expected.also_allowed = [places, updates = c.input(2)](std::span<const Tensor> actual, int) {
    ElementFlags flags(actual[0].size(), 0);
    for (int64_t i = 0; i < places.size(); ++i)
      flags[places[i]] |= are_same(actual[0], places[i], updates, i);
    return flags;
  };
  return expected;
}

// ONNX does not say whether NaN wins here, and atomic instructions differ.
Real unless_nan(const Real& x) { return std::isnan(x.value()) ? Real::undecided() : x; }
Whole unless_nan(const Whole& x) { return x; }

template <class T>
Expected combine(const Case& c, const Buffer<int64_t>& places) {
  const Name reduction = c.text_attr("reduction");
  const Values<T> data(c.input(0));
  const Values<T> updates(c.input(2));
  if (reduction == "mul") {
    Buffer<Product<T>> products(c.input(0).size());
    for (int64_t at = 0; at < products.size(); ++at) products[at] *= data[at];
    for (int64_t i = 0; i < places.size(); ++i) products[places[i]] *= updates[i];
    return tabulate_flat(c.input(0), [&](int64_t at) { return products[at].result(); });
  }
  const std::span<const T> before = data.run(0, c.input(0).size());
  Buffer<T> y(before.begin(), before.end());
  for (int64_t i = 0; i < places.size(); ++i) {
    T& slot = y[places[i]];
    slot = reduction == "add"
               ? slot + updates[i]
               : unless_nan(reduction == "max" ? max(slot, updates[i]) : min(slot, updates[i]));
  }
  return tabulate_flat(c.input(0), [&](int64_t at) { return y[at]; });
}

Inferred infer_scatter(const Case& c, const Addressing& addressing) {
  Inferred selected = addressing.selected(c);
  if (selected.outputs.empty()) return selected;
  if (c.input(2).shape != selected.outputs[0].shape)
    return invalid("the updates do not have the shape of what is indexed");
  const Name reduction = c.text_attr("reduction");
  if (c.input(0).dtype == DType::boolean && (reduction == "add" || reduction == "mul"))
    return {c.input(0), out_of_contract("booleans are added or multiplied")};
  return {c.input(0), selected.validity};
}

Domain domain_of_scatter(const Case& c, int input, const Addressing& addressing) {
  if (input == 1) return addressing.domain(c, input);
  const Name reduction = c.text_attr("reduction");
  const DType dtype = c.input(0).dtype;
  if (reduction == "mul")
    return {.defined = is_float(dtype) ? std::nullopt : std::optional(RealRange{-3, 3}),
            .factors = input == 2 ? c.input(2).size() : 0};
  if (reduction != "add" || is_float(dtype)) return {};
  const double most = std::max(
      static_cast<double>(range_of(dtype).high) / static_cast<double>(c.input(2).size() + 1), 1.0);
  return {.defined = RealRange{-most, most}};
}

Operator scatter(Name name, Addressing addressing, DTypeSet index_dtypes,
                 Shape (*draw)(Choices&, Draft&)) {
  return {
      .name = name,
      .inputs = {{"data", all_types},
                 {"indices", index_dtypes, TypeGroup::own},
                 {"updates", all_types}},
      .attributes = {word_attribute("reduction", {"none", "add", "mul", "max", "min"})},
      .draw =
          [draw](Choices& choose, Draft& draft) {
            draft.attr("reduction", draft.dtype == DType::boolean
                                        ? choose.one_of<Name>({"none", "max", "min"})
                                        : choose.one_of<Name>(
                                              {"none", "none", "add", "add", "mul", "max", "min"}));
            draft.input(draw(choose, draft));
          },
      .infer = [addressing](const Case& c) { return infer_scatter(c, addressing); },
      .domain = [addressing](const Case& c,
                             int input) { return domain_of_scatter(c, input, addressing); },
      .reference = [addressing](const Case& c, OutputTypes out) -> Expected {
        const std::optional<Buffer<int64_t>> places = addressing.places(c);
        if (!places) return stray_index(c.input(2));
        if (c.text_attr("reduction") == "none") return overwrite(c, *places);
        return is_float(out[0].dtype) ? combine<Real>(c, *places) : combine<Whole>(c, *places);
      },
      .accumulates_in_place = true,
  };
}

Operator scatter_elements() {
  Operator op = scatter("ScatterElements", by_element, index_types, draw_elements);
  op.attributes.insert(op.attributes.begin(), axis_attribute("axis", 0));
  return op;
}

const bool registered = register_operators({
    gather("GatherElements", by_element, index_types, axis_attribute("axis", 0),
           [](Choices& choose, Draft& draft) { draw_elements(choose, draft); }),
    gather("GatherND", by_tuple, {DType::i64}, integer_attribute("batch_dims", 0),
           [](Choices& choose, Draft& draft) { draw_tuples(choose, draft, true); }),
    scatter_elements(),
    scatter("ScatterND", by_tuple, {DType::i64},
            [](Choices& choose, Draft& draft) { return draw_tuples(choose, draft, false); }),
});

}  // namespace
}  // namespace shapefuzz
