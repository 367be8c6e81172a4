// CuTe's tutorial SGEMM with tiled copies. It stores matrices by columns, so it is asked for the
// transposed product.

#include <shapefuzz/shapefuzz.hpp>

#include <examples/cute/tutorial/sgemm_2.cu>

SHAPEFUZZ_KERNEL(cute_sgemm, "Gemm(a: f32[128, 128], b: f32[128, 128], transA=1) -> c") {
  float* c = call.out<float>("c");
  cudaMemset(c, 0, sizeof(float) * 128 * 128);
  gemm_nt(128, 128, 128, 1.0f, call.in<float>("b"), 128, call.in<float>("a"), 128, 0.0f, c, 128);
}
