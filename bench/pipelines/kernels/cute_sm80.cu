// CuTe's tutorial GEMM for sm_80: three stages of cp.async, ldmatrix and mma.sync.

#include <shapefuzz/shapefuzz.hpp>

#include <examples/cute/tutorial/sgemm_sm80.cu>

SHAPEFUZZ_KERNEL(
    cute_sm80,
    "MatMul(a: f16[128 * i, 64 * j], b: f16[64 * j, 128 * l] layout(1, 0)) -> c layout(1, 0) where i > 0, j > 0, l > 0 with narrow_accumulator") {
  using Half = cute::half_t;
  const int m = call.dim("a", 0), k = call.dim("a", 1), n = call.dim("b", 1);
  gemm_tn(m, n, k, Half(1), call.in<Half>("a"), k, call.in<Half>("b"), k, Half(0),
          call.out<Half>("c"), m);
}
