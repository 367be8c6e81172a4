// Operators on a batch of sequences that are padded to one length, with a thread per element.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/common/element_types.hpp"
#include "kernels/common/plans.hpp"
#include "kernels/common/signatures.hpp"
#include "kernels/cuda/launch.cuh"

namespace kernels {
namespace {

template <class T>
__global__ void take_last_steps(SequencePlan plan, const T* x, T* y, int64_t elements) {
  for (int64_t at = first_item(); at < elements; at += grid_size()) {
    const int64_t row = plan.last_row_of(at / plan.row_length);
    y[at] = row < 0 ? T{} : x[row * plan.row_length + at % plan.row_length];
  }
}

template <class T>
__global__ void mask_padding(SequencePlan plan, const T* x, T* y, int64_t elements, T value) {
  for (int64_t at = first_item(); at < elements; at += grid_size()) {
    y[at] = plan.is_padding(at / plan.row_length) ? value : x[at];
  }
}

template <class T>
__global__ void reverse_steps(SequencePlan plan, const T* x, T* y, int64_t elements) {
  for (int64_t at = first_item(); at < elements; at += grid_size()) {
    y[at] = x[plan.mirror_of(at / plan.row_length) * plan.row_length + at % plan.row_length];
  }
}

template <class T, class Kernel, class... Rest>
void check_and_launch(Call& call, Kernel kernel, const SequencePlan& plan, Rest... rest) {
  if (call.has("lengths"))
    check_range(call, HostCopy(call.tensor("lengths")).view(), 0, plan.steps);
  const int64_t elements = call.elements("y");
  launch_items(kernel, elements, plan, call.in<T>("x"), call.out<T>("y"), elements, rest...);
}

void reverse_sequences(Call& call, const SequencePlan& plan) {
  with_word_type(call.dtype("x"),
                 [&]<class T>(T) { check_and_launch<T>(call, reverse_steps<T>, plan); });
}

}  // namespace

SHAPEFUZZ_KERNEL(SequenceLast, KERNELS_SEQUENCE_LAST) {
  with_word_type(call.dtype("x"), [&]<class T>(T) {
    check_and_launch<T>(call, take_last_steps<T>, plan_sequences(call));
  });
}

SHAPEFUZZ_KERNEL(SequenceMask, KERNELS_SEQUENCE_MASK) {
  with_float_type(call.dtype("x"), [&]<class T>(T) {
    check_and_launch<T>(call, mask_padding<T>, plan_sequences(call), call.attr<T>("value"));
  });
}

SHAPEFUZZ_KERNEL(SequenceReverse, KERNELS_SEQUENCE_REVERSE) {
  reverse_sequences(call, plan_sequence_reverse(call));
}

SHAPEFUZZ_KERNEL(ReverseSequence, KERNELS_REVERSE_SEQUENCE) {
  reverse_sequences(call, plan_reverse_sequence(call));
}

}  // namespace kernels
