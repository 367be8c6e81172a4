// ONNX Gather: takes the slices along `axis` that `indices` name.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const int rank = choose.rank({.min_rank = 1});
  const int index_rank = choose.rank({.max_rank = std::min(3, 8 - rank)});
  choose.plan_dims(rank + index_rank);
  draft.attr("axis", choose.axis(rank));
  draft.input(choose.dims(rank));
  draft.input(choose.dims(index_rank));
}

Inferred infer(const Case& c) {
  const Tensor& data = c.input(0);
  const std::optional<int> axis = normalize_axis(c.attr("axis"), data.rank());
  if (!axis) return invalid("the axis is out of range");
  return TensorType{data.dtype,
                    data.shape.slice(0, *axis) + c.input(1).shape + data.shape.from(*axis + 1)};
}

Domain domain(const Case& c, int input) {
  if (input != 1) return {};
  return {.structure = indices_in(index_range(c.input(0).dim(axis_of(c))))};
}

Expected reference(const Case& c, OutputTypes out) {
  const Values<Element> data(c.input(0));
  const Tensor& indices = c.input(1);
  const int64_t count = data.dim(axis_of(c));
  if (!all_within(indices, index_range(count))) return stray_index(out[0]);

  const int64_t outer = data.shape().slice(0, axis_of(c)).elements();
  const int64_t inner = data.shape().from(axis_of(c) + 1).elements();
  const Buffer<int64_t> rows = indices.integers();
  Output<Element> y(out[0]);
  for (int64_t before = 0, position = 0; before < outer && out[0].shape.elements() > 0; ++before) {
    for (const int64_t row : rows) {
      y.set_run(position, data[(before * count + wrap(row, count)) * inner], inner);
      position += inner;
    }
  }
  return y.finish();
}

const bool registered = register_operator({
    .name = "Gather",
    .inputs = {{"data", all_types}, {"indices", index_types, TypeGroup::own}},
    .attributes = {axis_attribute("axis", 0)},
    .draw = draw,
    .infer = infer,
    .domain = domain,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz
