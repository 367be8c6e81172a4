// After MXNet's SequenceLast on a GPU, where the zero-length read was first seen.
// The fault: step `length - 1` is read even when the length is 0.

#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using std::int64_t;

__global__ void sequence_last(const float* x, const int* lengths, float* y, int64_t step_size,
                              int64_t d) {
  const int64_t at = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (at >= step_size) return;
  const int64_t last_step = lengths[at / d] - 1;
  y[at] = x[last_step * step_size + at];
}

}  // namespace

SHAPEFUZZ_KERNEL(sequence_last_zero_length_cuda,
                 "SequenceLast(x: f32[steps, batch, d], lengths: i32[batch] in 0..=steps, axis=0)"
                 " -> y where steps > 0") {
  constexpr int block_size = 64;
  const int64_t outputs = call.elements("y");
  if (outputs == 0) return;
  sequence_last<<<(outputs + block_size - 1) / block_size, block_size>>>(
      call.in<float>("x"), call.in<int>("lengths"), call.out<float>("y"), outputs, call["d"]);
}
