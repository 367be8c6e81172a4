// ONNX ReverseSequence and MXNet's SequenceReverse: reverse the real steps of each sequence, and
// leave its padding in place.

#include "oracles/operators/sequences.hpp"

namespace shapefuzz {
namespace {

Expected reverse(const Case& c, OutputTypes out, const Buffer<int64_t>& lengths) {
  const Values<Element> data(c.input(0));
  const int64_t time = time_axis_of(c);
  return tabulate(out[0], [&](Index at) {
    const int64_t length = lengths[at[1 - time]];
    if (at[time] < length) at[time] = length - 1 - at[time];
    return data[at];
  });
}

Operator reverse_sequence() {
  Operator op = sequence_operator("ReverseSequence", reverse);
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
  Operator op = sequence_operator("SequenceReverse", reverse);
  op.draw = [](Choices& choose, Draft& draft) { draw_mxnet_sequences(choose, draft, 0); };
  op.infer = [](const Case& c) {
    return c.attr("axis") == 0 ? infer_sequences(c) : invalid("the axis is not 0");
  };
  return op;
}

const bool registered = register_operators({reverse_sequence(), sequence_reverse()});

}  // namespace
}  // namespace shapefuzz
