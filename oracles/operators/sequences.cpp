// Draws and checks a batch of padded sequences and their lengths.

#include "oracles/operators/sequences.hpp"

namespace shapefuzz {
namespace {

Domain domain(const Case& c, int input) {
  if (input != 1) return {};
  return {.structure = indices_in({0, c.input(0).dim(time_axis_of(c))})};
}

}  // namespace

int64_t time_axis_of(const Case& c) { return c.attr(c.has_attr("axis") ? "axis" : "time_axis"); }

void draw_sequences(Choices& choose, Draft& draft, int64_t time_axis, bool has_lengths) {
  const Shape shape = choose.shape({.min_rank = 2});
  draft.input(shape);
  if (has_lengths) draft.input({shape[1 - time_axis]});
}

void draw_mxnet_sequences(Choices& choose, Draft& draft, int64_t time_axis) {
  draft.attr("axis", time_axis);
  draw_sequences(choose, draft, time_axis, choose.chance(80));
}

Inferred infer_sequences(const Case& c) {
  const Tensor& data = c.input(0);
  const int64_t time = time_axis_of(c);
  if (data.rank() < 2) return invalid("the rank is below 2");
  if (time != 0 && time != 1) return invalid("the time axis is neither 0 nor 1");
  if (c.has_attr("batch_axis") && c.attr("batch_axis") != 1 - time)
    return invalid("the batch axis is not the other of 0 and 1");
  if (c.has_input(1) && c.input(1).shape != Shape{data.dim(1 - time)})
    return invalid("there is not one length for each sequence");
  return data;
}

Operator sequence_operator(Name name, Expected (*compute)(const Case&, OutputTypes,
                                                          const Buffer<int64_t>& lengths)) {
  const auto reference = [compute](const Case& c, OutputTypes out) -> Expected {
    const int64_t steps = c.input(0).dim(time_axis_of(c));
    if (!c.has_input(1))
      return compute(c, out, Buffer<int64_t>(c.input(0).dim(1 - time_axis_of(c)), steps));
    if (all_within(c.input(1), {0, steps})) return compute(c, out, c.integers(1));
    // Libraries return before they look at lengths that select nothing.
    return out[0].shape.elements() == 0 ? out_of_contract("an unused length is out of range")
                                        : invalid("a length is out of range");
  };
  return {
      .name = name,
      .inputs = {{"data", all_types}, {"lengths", index_types, TypeGroup::own, true}},
      .attributes = {axis_attribute("axis", 0)},
      .draw = [](Choices& choose,
                 Draft& draft) { draw_mxnet_sequences(choose, draft, choose.integer(0, 1)); },
      .infer = infer_sequences,
      .domain = domain,
      .reference = reference,
      .computes_values = false,
      .is_in_onnx = false,
  };
}

}  // namespace shapefuzz
