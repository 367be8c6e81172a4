// MXNet's SequenceLast: takes the last real step of each sequence, and drops the time axis.

#include "oracles/operators/sequences.hpp"

namespace shapefuzz {
namespace {

Expected last(const Case& c, OutputTypes out, const Buffer<int64_t>& lengths) {
  const Values<Element> data(c.input(0));
  if (out[0].shape.elements() > 0 &&
      std::find(lengths.begin(), lengths.end(), 0) != lengths.end()) {
    return unspecified("a sequence of length 0 has no last step");
  }
  const int64_t time = time_axis_of(c);
  return tabulate(out[0], [&](const Index& at) {
    const int64_t step = lengths[at[0]] - 1;
    return data[(time == 0 ? Index{step, at[0]} : Index{at[0], step}) + at.from(1)];
  });
}

Operator sequence_last() {
  Operator op = sequence_operator("SequenceLast", last);
  op.domain = [](const Case& c, int input) -> Domain {
    if (input != 1) return {};
    return {.structure =
                indices_in({0, c.input(0).dim(time_axis_of(c))}, {.mostly_nonzero = true})};
  };
  op.infer = [](const Case& c) {
    Inferred inferred = infer_sequences(c);
    for (TensorType& output : inferred.outputs) output.shape = output.shape.without(axis_of(c));
    return inferred;
  };
  return op;
}

const bool registered = register_operator(sequence_last());

}  // namespace
}  // namespace shapefuzz
