// Kernels that are safe, and compute the wrong thing.

#include <cuda_fp16.h>

#include <cfloat>
#include <type_traits>

#include "bench/faults/cuda/threads.cuh"

namespace pairs {

template <class Sum>
__global__ void dot_rows(const __half* a, const __half* b, __half* y, int64_t rows, int64_t depth) {
  const int64_t row = thread_number();
  if (row >= rows) return;
  Sum sum = 0;
  for (int64_t at = 0; at < depth; ++at) sum += Sum(a[row * depth + at]) * Sum(b[at]);
  y[row] = sum;
}

// The fault: the sum is kept in f16.
FAULT_PAIR(cuda_matvec_half_sum, precision, numerical, "a[1, 2] b[2]",
           "MatMul(a: f16[m, k], b: f16[k]) -> y where m > 0") {
  dot_rows<std::conditional_t<is_faulty, __half, float>><<<blocks_for(call["m"]), block_size>>>(
      call.in<__half>("a"), call.in<__half>("b"), call.out<__half>("y"), call["m"], call["k"]);
}

template <bool rescales>
__global__ void online_softmax(const float* x, float* y, int64_t cols) {
  x += blockIdx.x * cols;
  y += blockIdx.x * cols;
  float own_largest = -FLT_MAX;
  float sum = 0;
  for (int64_t at = threadIdx.x; at < cols; at += warp_size) {
    const float larger = fmaxf(own_largest, x[at]);
    if (rescales) sum *= expf(own_largest - larger);
    sum += expf(x[at] - larger);
    own_largest = larger;
  }
  const float largest = warp_max(own_largest);
  sum = warp_sum(sum * expf(own_largest - largest));
  for (int64_t at = threadIdx.x; at < cols; at += warp_size) y[at] = expf(x[at] - largest) / sum;
}

// The fault: a lane's running sum is not rescaled when its maximum grows.
FAULT_PAIR(cuda_softmax_stale_sum, formula, numerical, "x[1, 33]", PAIRS_SOFTMAX) {
  online_softmax<!is_faulty>
      <<<call["rows"], warp_size>>>(call.in<float>("x"), call.out<float>("y"), call["cols"]);
}

}  // namespace pairs
