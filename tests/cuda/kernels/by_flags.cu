// Kernels whose verdict depends on the flags of the build.

#include <cuda_fp8.h>

#include <cstdlib>

#include <shapefuzz/shapefuzz.hpp>

template <class Body>
__global__ void each(long n, Body body) {
  if (threadIdx.x < n) body(threadIdx.x);
}

#define COPY(name) SHAPEFUZZ_KERNEL(name, "Reshape(x: f32[n], shape=[-1]) -> y where 0 < n <= 64")

COPY(wrong_from_sm_89) {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  each<<<1, 64>>>(call["n"], [=] __device__(int i) {
    y[i] = x[i];
#if __CUDA_ARCH__ >= 890
    y[i] = -x[i];
#endif
  });
}

__global__ void copy(const float* x, float* y, long n) {
  if (threadIdx.x < n) y[threadIdx.x] = x[threadIdx.x];
}

COPY(needs_200_kibibytes) {
  cudaFuncSetAttribute(copy, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10);
  copy<<<1, 64, 200 << 10>>>(call.in<float>("x"), call.out<float>("y"), call["n"]);
  if (cudaGetLastError() != cudaSuccess) std::abort();
}

// Volatile accesses keep all the values in registers across the barrier.
__global__ void hold_many_values(const float* x, float* y, long n) {
  const volatile float* source = x;
  unsigned values[96];
#pragma unroll
  for (int k = 0; k < 96; ++k) values[k] = __float_as_uint(source[(threadIdx.x + k) % n]);
  __syncthreads();
  unsigned mixed = 0;
#pragma unroll
  for (int k = 95; k >= 0; --k) mixed = 31 * mixed + values[k];
  if (threadIdx.x < n) y[threadIdx.x] = n > 64 ? __uint_as_float(mixed) : x[threadIdx.x];
}

COPY(needs_many_registers) {
  hold_many_values<<<1, 1024>>>(call.in<float>("x"), call.out<float>("y"), call["n"]);
}

SHAPEFUZZ_KERNEL(
    divides,
    "Div(a: f32[n] in 1e37..3e38, b: f32[n] in 1e38..3e38) -> y where 0 < n <= 64 with keeps_subnormals") {
  const float *a = call.in<float>("a"), *b = call.in<float>("b");
  float* y = call.out<float>("y");
  each<<<1, 64>>>(call["n"], [=] __device__(int i) { y[i] = a[i] / b[i]; });
}

SHAPEFUZZ_KERNEL(adds, "Add(a: f32[n], b: f32[n]) -> y where 0 < n <= 64 with keeps_subnormals") {
  const float *a = call.in<float>("a"), *b = call.in<float>("b");
  float* y = call.out<float>("y");
  each<<<1, 64>>>(call["n"], [=] __device__(int i) { y[i] = a[i] + b[i]; });
}

// The difference is zero only if the product is rounded first.
SHAPEFUZZ_KERNEL(relies_on_rounding,
                 "Reshape(x: f32[n] in 1..2, shape=[-1]) -> y where 0 < n <= 64") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  each<<<1, 64>>>(call["n"], [=] __device__(int i) {
    y[i] = x[i] * x[i] - __fmul_rn(*(const volatile float*)&x[i], x[i]) == 0 ? x[i] : 0;
  });
}

template <class From, class To>
void convert(shapefuzz::Call& call) {
  const From* x = call.in<From>("x");
  To* y = call.out<To>("y");
  each<<<1, 64>>>(call["n"], [=] __device__(int i) { y[i] = To(x[i]); });
}

SHAPEFUZZ_KERNEL(fp8_to_e4m3, "Cast(x: f32[n], to=f8e4m3) -> y where 0 < n <= 64") {
  convert<float, __nv_fp8_e4m3>(call);
}
SHAPEFUZZ_KERNEL(fp8_to_e5m2, "Cast(x: f16[n], to=f8e5m2) -> y where 0 < n <= 64") {
  convert<__half, __nv_fp8_e5m2>(call);
}
SHAPEFUZZ_KERNEL(fp8_from_e4m3, "Cast(x: f8e4m3[n], to=f32) -> y where 0 < n <= 64") {
  convert<__nv_fp8_e4m3, float>(call);
}
SHAPEFUZZ_KERNEL(fp8_from_e5m2, "Cast(x: f8e5m2[n], to=f32) -> y where 0 < n <= 64") {
  convert<__nv_fp8_e5m2, float>(call);
}

// The loop may leave the lanes apart, and then the mask has only some of them.
SHAPEFUZZ_KERNEL(trusts_activemask, "ReduceSum(x: f32[n], keepdims=0) -> y where 0 < n <= 64") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  const long n = call["n"];
  each<<<1, 32>>>(32, [=] __device__(int lane) {
    float sum = 0;
    for (long i = lane; i < n; i += 32) sum += x[i];
    const unsigned mask = __activemask();
    for (int distance = 16; distance > 0; distance /= 2)
      sum += __shfl_down_sync(mask, sum, distance);
    if (lane == 0) *y = sum;
  });
}
