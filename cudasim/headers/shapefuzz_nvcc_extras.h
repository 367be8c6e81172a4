// Defines the macros and functions that nvcc provides to every .cu file and clang does not.
#pragma once
#pragma clang system_header

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <type_traits>

#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0

#if !__has_attribute(grid_constant)
#undef __grid_constant__
#define __grid_constant__
#endif

#if !__has_attribute(cluster_dims)
#undef __cluster_dims__
#define __cluster_dims__(...) __attribute__((annotate("cudasim_cluster", __VA_ARGS__)))
#endif

// The lowering tool knows these variables by their section.
#undef __managed__
#define __managed__ __attribute__((device, section("cudasim_managed")))

// Most functions here are templates, so that one of the same name in a later clang, in the toolkit
// or in the user's code is preferred to them.

// A cache hint changes nothing that the simulator models.
#define SHAPEFUZZ_HINTED_LOAD(name)     \
  template <class T>                    \
  __device__ T name(const T* pointer) { \
    return *pointer;                    \
  }
#define SHAPEFUZZ_HINTED_STORE(name)                                           \
  template <class T>                                                           \
  __device__ void name(T* pointer, typename std::common_type<T>::type value) { \
    *pointer = value;                                                          \
  }
SHAPEFUZZ_HINTED_LOAD(__ldca)
SHAPEFUZZ_HINTED_LOAD(__ldcg)
SHAPEFUZZ_HINTED_LOAD(__ldcs)
SHAPEFUZZ_HINTED_LOAD(__ldcv)
SHAPEFUZZ_HINTED_LOAD(__ldlu)
SHAPEFUZZ_HINTED_STORE(__stcg)
SHAPEFUZZ_HINTED_STORE(__stcs)
SHAPEFUZZ_HINTED_STORE(__stwb)
SHAPEFUZZ_HINTED_STORE(__stwt)
#undef SHAPEFUZZ_HINTED_LOAD
#undef SHAPEFUZZ_HINTED_STORE

template <class = void>
__device__ float __tanhf(float x) {
  __asm__("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

// Clang 19's own versions of these swap the mask and the value.
#define SHAPEFUZZ_WARP_REDUCTION(operation, Type, ptx_type)                                       \
  inline __device__ Type shapefuzz_reduce_##operation(unsigned mask, Type value) {                \
    __asm__ volatile("redux.sync." #operation ptx_type " %0, %0, %1;" : "+r"(value) : "r"(mask)); \
    return value;                                                                                 \
  }
SHAPEFUZZ_WARP_REDUCTION(add, int, ".s32")
SHAPEFUZZ_WARP_REDUCTION(min, int, ".s32")
SHAPEFUZZ_WARP_REDUCTION(max, int, ".s32")
SHAPEFUZZ_WARP_REDUCTION(add, unsigned, ".u32")
SHAPEFUZZ_WARP_REDUCTION(min, unsigned, ".u32")
SHAPEFUZZ_WARP_REDUCTION(max, unsigned, ".u32")
SHAPEFUZZ_WARP_REDUCTION(and, unsigned, ".b32")
SHAPEFUZZ_WARP_REDUCTION(or, unsigned, ".b32")
SHAPEFUZZ_WARP_REDUCTION(xor, unsigned, ".b32")
#undef SHAPEFUZZ_WARP_REDUCTION
#define __reduce_add_sync shapefuzz_reduce_add
#define __reduce_min_sync shapefuzz_reduce_min
#define __reduce_max_sync shapefuzz_reduce_max
#define __reduce_and_sync shapefuzz_reduce_and
#define __reduce_or_sync shapefuzz_reduce_or
#define __reduce_xor_sync shapefuzz_reduce_xor

// These are host versions of functions that clang defines only for the device.
template <class A, class B>
using shapefuzz_common_number =
    typename std::enable_if<std::is_arithmetic<A>::value && std::is_arithmetic<B>::value,
                            decltype(A() + B())>::type;

template <class A, class B, class Number = shapefuzz_common_number<A, B>>
__host__ Number min(A a, B b) {
  return a != a || Number(b) < Number(a) ? b : a;
}

template <class A, class B, class Number = shapefuzz_common_number<A, B>>
__host__ Number max(A a, B b) {
  return a != a || Number(a) < Number(b) ? b : a;
}

#define SHAPEFUZZ_TYPED_EXTREMES(prefix, Type) \
  template <class = void>                      \
  __host__ Type prefix##min(Type a, Type b) {  \
    return b < a ? b : a;                      \
  }                                            \
  template <class = void>                      \
  __host__ Type prefix##max(Type a, Type b) {  \
    return a < b ? b : a;                      \
  }
SHAPEFUZZ_TYPED_EXTREMES(u, unsigned)
SHAPEFUZZ_TYPED_EXTREMES(ll, long long)
SHAPEFUZZ_TYPED_EXTREMES(ull, unsigned long long)
#undef SHAPEFUZZ_TYPED_EXTREMES

template <class = void>
__host__ float rsqrtf(float x) {
  return 1 / sqrtf(x);
}

template <class = void>
__host__ double rsqrt(double x) {
  return 1 / sqrt(x);
}
