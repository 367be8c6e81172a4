// What the tests need to call FlashInfer's templates.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <shapefuzz/shapefuzz.hpp>

// The launchers' inputs are not const.
template <class T>
static T* input(shapefuzz::Call& call, const char* name) {
  return const_cast<T*>(call.in<T>(name));
}

template <class T>
static T* optional_input(shapefuzz::Call& call, const char* name) {
  return call.has(name) ? input<T>(call, name) : nullptr;
}

static void require(shapefuzz::Call& call, cudaError_t status) {
  if (status != cudaSuccess) call.reject(cudaGetErrorString(status));
}

// Calls `launch` with a pointer to x, in x's own type.
template <class Launch>
static void with_x(shapefuzz::Call& call, Launch launch) {
  require(call, call.dtype("x") == "f32"   ? launch(input<float>(call, "x"))
                : call.dtype("x") == "f16" ? launch(input<half>(call, "x"))
                                           : launch(input<nv_bfloat16>(call, "x")));
}
