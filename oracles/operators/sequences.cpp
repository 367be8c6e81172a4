// Operators on a batch of padded sequences. The first two axes are time and batch, in either order,
// and `lengths` says how many steps of each sequence are real.
//
//   ReverseSequence (ONNX), SequenceReverse (MXNet)  reverse the real steps
//   SequenceMask (MXNet)                             overwrites the padding with `value`
//   SequenceLast (MXNet)                             takes the last real step
//
// MXNet's take every step as real when `lengths` is left out.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

int64_t time_axis_of(const Case& c) { return c.attr(c.has_attr("axis") ? "axis" : "time_axis"); }

void draw_sequences(Choices& choose, Draft& draft, int64_t time_axis, bool has_lengths) {
  const Shape shape = choose.shape({.min_rank = 2});
  draft.input(shape);
  if (has_lengths) draft.input({shape[1 - time_axis]});
}

void draw_mxnet(Choices& choose, Draft& draft, int64_t time_axis) {
  draft.attr("axis", time_axis);
  draw_sequences(choose, draft, time_axis, choose.chance(80));
}

Inferred infer_same_shape(const Case& c) {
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

Domain domain(const Case& c, int input) {
  if (input != 1) return {};
  return {.structure = indices_in({0, c.input(0).dim(time_axis_of(c))})};
}

// Calls `compute(lengths)` if they are in range.
template <class Compute>
Expected with_lengths(const Case& c, OutputTypes out, const Compute& compute) {
  const int64_t steps = c.input(0).dim(time_axis_of(c));
  if (!c.has_input(1)) return compute(Buffer<int64_t>(c.input(0).dim(1 - time_axis_of(c)), steps));
  if (all_within(c.input(1), {0, steps})) return compute(c.integers(1));
  // Libraries return before they look at lengths that select nothing.
  return out[0].shape.elements() == 0 ? out_of_contract("an unused length is out of range")
                                      : invalid("a length is out of range");
}

Expected reverse(const Case& c, OutputTypes out) {
  const Values<Element> data(c.input(0));
  const int64_t time = time_axis_of(c);
  return with_lengths(c, out, [&](const Buffer<int64_t>& lengths) {
    return tabulate(out[0], [&](Index at) {
      const int64_t length = lengths[at[1 - time]];
      if (at[time] < length) at[time] = length - 1 - at[time];
      return data[at];
    });
  });
}

Expected mask(const Case& c, OutputTypes out) {
  const Values<Element> data(c.input(0));
  const int64_t time = time_axis_of(c);
  const double value = c.real_attr("value");
  const IntegerRange range = is_float(out[0].dtype) ? IntegerRange() : range_of(out[0].dtype);
  if (!is_float(out[0].dtype) && !(std::fabs(value) < 0x1p53 && value == std::trunc(value) &&
                                   range.contains(std::llround(value)))) {
    return out_of_contract("the value is not one of the data's type");
  }
  Tensor padding = Tensor::unset(out[0].dtype, {});
  padding.set_real(0, value);
  return with_lengths(c, out, [&](const Buffer<int64_t>& lengths) {
    return tabulate(out[0], [&](const Index& at) {
      return at[time] < lengths[at[1 - time]] ? data[at] : Element{padding.element(0)};
    });
  });
}

Expected last(const Case& c, OutputTypes out) {
  const Values<Element> data(c.input(0));
  return with_lengths(c, out, [&](const Buffer<int64_t>& lengths) -> Expected {
    if (out[0].shape.elements() > 0 &&
        std::find(lengths.begin(), lengths.end(), 0) != lengths.end()) {
      return unspecified("a sequence of length 0 has no last step");
    }
    const int64_t time = time_axis_of(c);
    return tabulate(out[0], [&](const Index& at) {
      const int64_t step = lengths[at[0]] - 1;
      return data[(time == 0 ? Index{step, at[0]} : Index{at[0], step}) + at.from(1)];
    });
  });
}

Operator mxnet_operator(Name name, Expected (*reference)(const Case&, OutputTypes)) {
  return {
      .name = name,
      .inputs = {{"data", all_types}, {"lengths", index_types, TypeGroup::own, true}},
      .attributes = {axis_attribute("axis", 0)},
      .draw = [](Choices& choose,
                 Draft& draft) { draw_mxnet(choose, draft, choose.integer(0, 1)); },
      .infer = infer_same_shape,
      .domain = domain,
      .reference = reference,
      .rounds = false,
      .is_in_onnx = false,
  };
}

Operator reverse_sequence() {
  Operator op = mxnet_operator("ReverseSequence", reverse);
  op.is_in_onnx = true;
  op.inputs = {{"input", all_types}, {"sequence_lens", {DType::i64}, TypeGroup::own}};
  op.attributes = {axis_attribute("time_axis", 0), axis_attribute("batch_axis", 1)};
  op.draw = [](Choices& choose, Draft& draft) {
    const int64_t time_axis = choose.integer(0, 1);
    draft.attr("time_axis", time_axis);
    draft.attr("batch_axis", 1 - time_axis);
    draw_sequences(choose, draft, time_axis, true);
  };
  return op;
}

Operator sequence_reverse() {
  Operator op = mxnet_operator("SequenceReverse", reverse);
  op.draw = [](Choices& choose, Draft& draft) { draw_mxnet(choose, draft, 0); };
  op.infer = [](const Case& c) {
    return c.attr("axis") == 0 ? infer_same_shape(c) : invalid("the axis is not 0");
  };
  return op;
}

Operator sequence_mask() {
  Operator op = mxnet_operator("SequenceMask", mask);
  op.attributes.push_back(real_attribute("value", 0));
  op.draw = [](Choices& choose, Draft& draft) {
    draft.attr("value", is_float(draft.dtype)
                            ? choose.one_of<double>({0, 1, -2.5, -10000, -INFINITY})
                            : choose.one_of<double>({0, 1}));
    draw_mxnet(choose, draft, choose.integer(0, 1));
  };
  return op;
}

Operator sequence_last() {
  Operator op = mxnet_operator("SequenceLast", last);
  op.domain = [](const Case& c, int input) -> Domain {
    if (input != 1) return {};
    return {.structure =
                indices_in({0, c.input(0).dim(time_axis_of(c))}, {.mostly_nonzero = true})};
  };
  op.infer = [](const Case& c) {
    Inferred inferred = infer_same_shape(c);
    for (TensorType& output : inferred.outputs) output.shape = output.shape.without(axis_of(c));
    return inferred;
  };
  return op;
}

const bool registered = register_operator(reverse_sequence()) &&
                        register_operator(sequence_reverse()) &&
                        register_operator(sequence_mask()) && register_operator(sequence_last());

}  // namespace
}  // namespace shapefuzz
