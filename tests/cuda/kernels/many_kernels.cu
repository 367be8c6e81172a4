// A file with so many kernels that each is compiled only when it is first launched.

#include <utility>

#include <shapefuzz/shapefuzz.hpp>

#define TEN_TIMES(code) code code code code code code code code code code

// It makes each kernel that calls it large, and changes nothing.
__device__ float at_length(float value, bool never) {
  if (never) {
    TEN_TIMES(TEN_TIMES(TEN_TIMES(value = value * value + 1;)))
  }
  return value;
}

template <int Number>
__global__ void negate(const float* x, float* y, int n) {
  __shared__ float staged[1];
  staged[0] = at_length(x[blockIdx.x], n < 0);
  y[blockIdx.x + (Number == 7 ? 1 : 0)] = -staged[0];
}

// A kernel that shares a variable with the host stays in the file's own library.
__constant__ float factor;
__global__ void scale(const float* x, float* y) { y[blockIdx.x] = factor * x[blockIdx.x]; }

template <int... Numbers>
static void launch(shapefuzz::Call& call, int number, std::integer_sequence<int, Numbers...>) {
  constexpr void (*kernels[])(const float*, float*, int) = {negate<Numbers>...};
  kernels[number]<<<call["n"], 1>>>(call.in<float>("x"), call.out<float>("y"), call["n"]);
}

constexpr const char* signature = "Neg(x: f32[n]) -> y where n > 0";
constexpr std::make_integer_sequence<int, 200> numbers;

SHAPEFUZZ_KERNEL(right_deferred, signature) { launch(call, call["n"] % 2, numbers); }
SHAPEFUZZ_KERNEL(overruns, signature) { launch(call, 7, numbers); }

SHAPEFUZZ_KERNEL(right_with_a_constant, signature) {
  const float minus_one = -1;
  cudaMemcpyToSymbol(factor, &minus_one, sizeof minus_one);
  scale<<<call["n"], 1>>>(call.in<float>("x"), call.out<float>("y"));
}
