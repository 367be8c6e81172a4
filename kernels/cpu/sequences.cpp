// Operators on a batch of sequences that are padded to one length.

#include <cstring>

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/element_types.hpp"
#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"

namespace kernels {
namespace {

void check_lengths(Call& call, const SequencePlan& plan) {
  if (call.has("lengths")) check_range(call, call.tensor("lengths"), 0, plan.steps);
}

// Fills each row of y from the row of x that `source_of` names, or with zeros if that is negative.
template <class SourceOf>
void copy_rows(Call& call, const SequencePlan& plan, SourceOf source_of) {
  const TensorView& y = call.tensor("y");
  const int64_t row_bytes = plan.row_length * size_of(y.dtype);
  const char* from_x = static_cast<const char*>(call.tensor("x").data);
  for (int64_t row = 0; row * plan.row_length < y.elements; ++row) {
    char* into_y = static_cast<char*>(y.data) + row * row_bytes;
    const int64_t source = source_of(row);
    if (source < 0) {
      std::memset(into_y, 0, row_bytes);
    } else {
      std::memcpy(into_y, from_x + source * row_bytes, row_bytes);
    }
  }
}

void reverse_sequences(Call& call, const SequencePlan& plan) {
  check_lengths(call, plan);
  copy_rows(call, plan, [&](int64_t row) { return plan.mirror_of(row); });
}

}  // namespace

SHAPEFUZZ_KERNEL(SequenceLast, KERNELS_SEQUENCE_LAST) {
  const SequencePlan plan = plan_sequences(call);
  check_lengths(call, plan);
  copy_rows(call, plan, [&](int64_t sequence) { return plan.last_row_of(sequence); });
}

SHAPEFUZZ_SHAPE_INFERENCE(SequenceLast) {
  Dims shape;
  shape.append(plan_sequences(call).batch);
  shape.append(from(call.shape("x"), 2));
  call.set_shape("y", shape);
}

SHAPEFUZZ_KERNEL(SequenceMask, KERNELS_SEQUENCE_MASK) {
  const SequencePlan plan = plan_sequences(call);
  check_lengths(call, plan);
  with_float_type(call.dtype("x"), [&]<class T>(T) {
    const T value = call.attr<T>("value");
    const T* x = call.in<T>("x");
    T* y = call.out<T>("y");
    const int64_t elements = call.elements("y");
    for (int64_t row = 0; row * plan.row_length < elements; ++row) {
      const bool is_padding = plan.is_padding(row);
      for (int64_t col = 0; col < plan.row_length; ++col, ++x, ++y) *y = is_padding ? value : *x;
    }
  });
}

SHAPEFUZZ_SHAPE_INFERENCE(SequenceMask) {
  plan_sequences(call);
  call.set_shape("y", call.shape("x"));
}

SHAPEFUZZ_KERNEL(SequenceReverse, KERNELS_SEQUENCE_REVERSE) {
  reverse_sequences(call, plan_sequence_reverse(call));
}

SHAPEFUZZ_SHAPE_INFERENCE(SequenceReverse) {
  plan_sequence_reverse(call);
  call.set_shape("y", call.shape("x"));
}

SHAPEFUZZ_KERNEL(ReverseSequence, KERNELS_REVERSE_SEQUENCE) {
  reverse_sequences(call, plan_reverse_sequence(call));
}

SHAPEFUZZ_SHAPE_INFERENCE(ReverseSequence) {
  plan_reverse_sequence(call);
  call.set_shape("y", call.shape("x"));
}

}  // namespace kernels
