// A CUDA kernel, compared with the CPU code that it replaces.

#include <cmath>
#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

static __global__ void distances_kernel(const float* a, const float* b, float* y, std::int64_t d) {
  float sum = 0;
  for (std::int64_t i = threadIdx.x; i < d; i += 32) {
    const float difference = a[blockIdx.x * d + i] - b[i];
    sum = fmaf(difference, difference, sum);
  }
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x == 0) y[blockIdx.x] = sqrtf(sum);
}

static void distances(const float* a, const float* b, float* y, std::int64_t rows, std::int64_t d) {
  for (std::int64_t row = 0; row < rows; ++row) {
    float sum = 0;
    for (std::int64_t i = 0; i < d; ++i) sum += (a[row * d + i] - b[i]) * (a[row * d + i] - b[i]);
    y[row] = std::sqrt(sum);
  }
}

SHAPEFUZZ_KERNEL(my_distances,
                 "Distances(a: f32[rows, d], b: f32[d]) -> y: [rows] where rows > 0") {
  distances_kernel<<<call["rows"], 32>>>(call.in<float>("a"), call.in<float>("b"),
                                         call.out<float>("y"), call["d"]);
}

SHAPEFUZZ_REFERENCE_KERNEL(Distances) {
  distances(call.in<float>("a"), call.in<float>("b"), call.out<float>("y"), call["rows"],
            call["d"]);
}
