// Wraps the instructions of sm_90 that several files of scenarios use.
#pragma once

#include <cuda.h>

#include "tests/cudasim/kernels/mbarrier.cuh"
#include "tests/cudasim/kernels/scenario.cuh"

inline __device__ void arrive_expecting(Mbarrier& barrier, unsigned bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier.address()),
               "r"(bytes)
               : "memory");
}

inline __device__ void fence_async_proxy() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}
