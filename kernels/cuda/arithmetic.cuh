// The types that the GPU computes in, and reductions within a warp.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "kernels/common/element_types.hpp"

namespace kernels {

// 16-bit floats are for storage only.
template <class T>
using Accumulator = std::conditional_t<sizeof(T) == 2, float, T>;

template <class T>
__device__ Accumulator<T> widen(T value) {
  return static_cast<Accumulator<T>>(value);
}

// For f16, bf16, f32 and f64.
template <class Body>
void with_device_float_type(shapefuzz::DType dtype, Body body) {
  if (dtype == shapefuzz::DType::f16) return body(__half{});
  if (dtype == shapefuzz::DType::bf16) return body(__nv_bfloat16{});
  with_float_type(dtype, body);
}

// For those, i32 and i64.
template <class Body>
void with_device_number_type(shapefuzz::DType dtype, Body body) {
  is_float(dtype) ? with_device_float_type(dtype, body) : with_integer_type(dtype, body);
}

// Combines the values of each aligned group of `width` lanes, a power of two. The whole warp must
// call it, and every lane gets its group's result.
template <class T, class Combine>
__device__ T reduce_lanes(T value, int width, Combine combine) {
  for (int distance = width / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(0xffffffff, value, distance));
  }
  return value;
}

template <class T>
__device__ T sum_lanes(T value, int width) {
  return reduce_lanes(value, width, [](T left, T right) { return left + right; });
}

}  // namespace kernels
