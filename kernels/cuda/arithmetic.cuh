// The types that the GPU computes in, and reductions within a warp and a block.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "kernels/common/element_types.hpp"
#include "kernels/cuda/launch.cuh"

namespace kernels {

// 16-bit floats are for storage only.
template <class T>
using Accumulator = std::conditional_t<sizeof(T) == 2, float, T>;

template <class T>
__device__ Accumulator<T> widen(T value) {
  return static_cast<Accumulator<T>>(value);
}

// For f16, bf16 and f32.
template <class Body>
void with_model_float_type(shapefuzz::DType dtype, Body body) {
  if (dtype == shapefuzz::DType::f16) return body(__half{});
  dtype == shapefuzz::DType::bf16 ? body(__nv_bfloat16{}) : body(float{});
}

// For those and f64.
template <class Body>
void with_device_float_type(shapefuzz::DType dtype, Body body) {
  dtype == shapefuzz::DType::f64 ? body(double{}) : with_model_float_type(dtype, body);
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
    value = combine(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

template <class T>
__device__ T sum_lanes(T value, int width) {
  return reduce_lanes(value, width, [](T left, T right) { return left + right; });
}

// The whole block must call it, and every thread gets the sum.
template <class T>
__device__ T sum_block(T value) {
  __shared__ T warp_totals[max_block_size / warp_size];
  value = sum_lanes(value, warp_size);
  if (threadIdx.x % warp_size == 0) warp_totals[threadIdx.x / warp_size] = value;
  __syncthreads();
  T total = 0;
  for (unsigned warp = 0; warp < blockDim.x / warp_size; ++warp) total += warp_totals[warp];
  __syncthreads();
  return total;
}

}  // namespace kernels
