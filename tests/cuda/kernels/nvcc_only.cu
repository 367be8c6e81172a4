// nvcc compiles all of this, and clang by itself none of it.

#include <cassert>

// clang-format off
using namespace std;

struct Total { float sum = 0; };

__device__ float lerp(float from, float to, float weight) { return from + weight * (to - from); }

__global__ void add(const float* a, const float* b, float* y, int n) {
  __shared__ Total totals[32];
  __shared__ alignas(16) float staged[32];
  register unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  auto block = blockIdx;
  #pragma unroll
  const int at = block.x * 32 + lane;
  if (at >= n + SLACK) return;
  assert(lerp(0, 2, 0.5F) == 1);
  free(malloc(1));
  staged[lane] = a[at];
  totals[lane].sum = staged[lane] + b[at];
  y[at] = totals[lane].sum;
}

void launch_add(const float* a, const float* b, float* y, long n) {
  dim3 grid{(n + 31) / 32};
  add<<<grid, umin(32, 64)>>>(a, b, y, n);
}
