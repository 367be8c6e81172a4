// A kernel in a .cpp file gets host pointers, and may drive the device by itself.

#include <cuda_runtime.h>

#include <shapefuzz/shapefuzz.hpp>

void launch_add(const float* a, const float* b, float* y, long n);

SHAPEFUZZ_KERNEL(own_buffers, "Add(a: f32[n], b: f32[n]) -> y where n > 0") {
  const long n = call["n"];
  // Each input has a spare element, so that a thread too many is at fault only in its store.
  // Without one it would read y[0] too, and which fault came first would depend on the schedule.
  const long padded = n + 1;
  float* device = nullptr;
  cudaMalloc(&device, (2 * padded + n) * sizeof(float));
  cudaMemset(device, 0, 2 * padded * sizeof(float));
  float* const b = device + padded;
  float* const y = b + padded;
  cudaMemcpy(device, call.in<float>("a"), n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(b, call.in<float>("b"), n * sizeof(float), cudaMemcpyHostToDevice);
  launch_add(device, b, y, n);
  cudaMemcpy(call.out<float>("y"), y, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(device);
}
