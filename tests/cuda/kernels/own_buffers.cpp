// A kernel in a .cpp file gets host pointers, and may drive the device by itself.

#include <cuda_runtime.h>

#include <shapefuzz/shapefuzz.hpp>

void launch_add(const float* a, const float* b, float* y, long n);

SHAPEFUZZ_KERNEL(own_buffers, "Add(a: f32[n], b: f32[n]) -> y where n > 0") {
  const long n = call["n"];
  float* device = nullptr;
  cudaMalloc(&device, 3 * n * sizeof(float));
  cudaMemcpy(device, call.in<float>("a"), n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(device + n, call.in<float>("b"), n * sizeof(float), cudaMemcpyHostToDevice);
  launch_add(device, device + n, device + 2 * n, n);
  cudaMemcpy(call.out<float>("y"), device + 2 * n, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(device);
}
