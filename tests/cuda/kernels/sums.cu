// Row sums with a fault each, as a user would see them reported.

#include <cublas_v2.h>

#include <shapefuzz/shapefuzz.hpp>

__global__ void sum_rows(const float* x, float* y, int n, bool waits) {
  __shared__ float partial[2];
  float total = 0;
  for (int at = threadIdx.x; threadIdx.x < 2 && at < n; at += 2) total += x[blockIdx.y * n + at];
  if (threadIdx.x < 2) partial[threadIdx.x] = total;
  if (waits) __syncthreads();
  if (threadIdx.x == 0) y[blockIdx.y] = partial[0] + partial[1];
}

// noexcept, so that giving up on a launch that costs too much cannot unwind.
void launch(shapefuzz::Call& call, int threads, bool waits) noexcept {
  sum_rows<<<dim3(1, call["m"]), threads>>>(call.in<float>("x"), call.out<float>("y"), call["n"],
                                            waits);
}

#define SUM "ReduceSum(x: f32[m, n], axes=[1], keepdims=0) -> y where m > 0"

SHAPEFUZZ_KERNEL(races, SUM ", m < 9") { launch(call, 2, false); }
SHAPEFUZZ_KERNEL(outgrows_the_grid, SUM) { launch(call, 128, true); }
SHAPEFUZZ_KERNEL(writes_on_the_host, SUM) { call.out<float>("y")[0] = 0; }

// Every thread adds up the whole row, so the cost is far above what the case's size suggests.
__global__ void sum_in_every_thread(const float* x, float* y, int n) {
  float total = 0;
  for (int at = 0; at < n; ++at) total += x[at];
  *y = total;
}

SHAPEFUZZ_KERNEL(is_quadratic, "ReduceSum(x: f32[n] finite, keepdims=0) -> y") {
  sum_in_every_thread<<<call["n"] / 32 + 1, 32>>>(call.in<float>("x"), call.out<float>("y"),
                                                  call["n"]);
}

__global__ void negate(const float* x, float* y, int n) {
  const int at = blockIdx.z * 3 + threadIdx.x;
  if (threadIdx.x < 3 && at < n) y[at] = -x[at];
}

SHAPEFUZZ_KERNEL(outgrows_the_grid_in_tiles, "Neg(x: f32[n]) -> y where n > 0") {
  negate<<<dim3(1, 1, (call["n"] + 2) / 3), 128>>>(call.in<float>("x"), call.out<float>("y"),
                                                   call["n"]);
}

SHAPEFUZZ_KERNEL(calls_a_library, SUM) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSscal(handle, 0, nullptr, nullptr, 1);
}

int main() {}
