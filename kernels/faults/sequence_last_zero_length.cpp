// After MXNet's SequenceLast, which read before its input for a sequence that is all padding.
// The fault: step `length - 1` is read even when the length is 0.

#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using std::int64_t;

void sequence_last(const float* x, const std::int32_t* lengths, float* y, int64_t batch,
                   int64_t d) {
  for (int64_t sequence = 0; sequence < batch; ++sequence) {
    const int64_t row = (lengths[sequence] - 1) * batch + sequence;
    for (int64_t col = 0; col < d; ++col) y[sequence * d + col] = x[row * d + col];
  }
}

}  // namespace

SHAPEFUZZ_KERNEL(sequence_last_zero_length,
                 "SequenceLast(x: f32[steps, batch, d], lengths: i32[batch] in 0..=steps, axis=0)"
                 " -> y where steps > 0") {
  sequence_last(call.in<float>("x"), call.in<std::int32_t>("lengths"), call.out<float>("y"),
                call["batch"], call["d"]);
}
