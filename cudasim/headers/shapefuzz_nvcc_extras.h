// What nvcc gives every file and clang does not.
#pragma once
#pragma clang system_header

#include <math.h>

#include <type_traits>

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

// The host's side of functions that clang has only for the device.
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

template <class = void>
__host__ float rsqrtf(float x) {
  return 1 / sqrtf(x);
}

template <class = void>
__host__ double rsqrt(double x) {
  return 1 / sqrt(x);
}
