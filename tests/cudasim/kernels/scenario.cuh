// What every file of scenarios includes. See ../scenario.hpp.
#pragma once

#include <cassert>

#include "tests/cudasim/scenario.hpp"

using namespace shapefuzz::scenarios;

#define STOPS(name, report)                                                                 \
  static void scenario_##name();                                                            \
  [[maybe_unused]] static const bool added_##name = add({#name, report, &scenario_##name}); \
  static void scenario_##name()
#define CORRECT(name) STOPS(name, nullptr)
#define CHECK(...) check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

constexpr unsigned all_lanes = 0xffffffff;

template <class T>
T fetch(const T* device, int index = 0) {
  T value;
  cudaMemcpy(&value, device + index, sizeof(T), cudaMemcpyDeviceToHost);
  return value;
}

template <class T>
bool holds(const T* device, int count, auto expected_at) {
  for (int index = 0; index < count; ++index) {
    if (fetch(device, index) != expected_at(index)) return false;
  }
  return true;
}

template <class Body>
__global__ void run_body(Body body) {
  body();
}

// Most scenarios need no more of a kernel than its body, which is a __device__ lambda.
void launch(dim3 grid, dim3 block, auto body, size_t shared_bytes = 0) {
  run_body<<<grid, block, shared_bytes>>>(body);
}

inline __device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
