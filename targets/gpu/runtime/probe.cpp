// Prints the architecture of the GPU that kernels would run on, such as sm_90, or why there is
// none.

#include <cuda_runtime_api.h>

#include <cstdio>

int main() {
  int major = 0;
  int minor = 0;
  cudaError_t error = cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
  if (error == cudaSuccess) {
    error = cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0);
  }
  if (error != cudaSuccess) {
    std::printf("%s", cudaGetErrorString(error));
    return 1;
  }
  std::printf("sm_%d%d", major, minor);
}
