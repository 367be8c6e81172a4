// After MXNet's SequenceLast, which crashed on an empty batch.
// The fault: the row length is found by dividing by the product of the first two dims.

#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using std::int64_t;

void sequence_last(const float* x, float* y, int64_t elements, int64_t steps, int64_t batch) {
  const int64_t row_length = elements / (steps * batch);
  const float* last_step = x + (steps - 1) * batch * row_length;
  for (int64_t at = 0; at < batch * row_length; ++at) y[at] = last_step[at];
}

}  // namespace

SHAPEFUZZ_KERNEL(sequence_last_empty_batch,
                 "SequenceLast(x: f32[steps, batch, d], axis=0) -> y where steps > 0") {
  sequence_last(call.in<float>("x"), call.out<float>("y"), call.elements("x"), call["steps"],
                call["batch"]);
}
