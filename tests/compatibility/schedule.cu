// A kernel whose answer depends on the order of its blocks. A model wrote it.

#include <shapefuzz/shapefuzz.hpp>

// The fault: each block writes to the place of its turn, and not to its own.
static __global__ void negate_in_turn(const float* x, float* y, int* turns) {
  y[atomicAdd(turns, 1)] = -x[blockIdx.x];
}

SHAPEFUZZ_KERNEL(block_order, "Neg(x: f32[n] finite) -> y where 4 <= n <= 8") {
  int* turns = nullptr;
  cudaMalloc(&turns, sizeof(int));
  cudaMemset(turns, 0, sizeof(int));
  negate_in_turn<<<call["n"], 1>>>(call.in<float>("x"), call.out<float>("y"), turns);
  cudaFree(turns);
}
