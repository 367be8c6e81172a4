// CuTe's tutorial GEMM for sm_90: TMA and wgmma in clusters of two, with transposed factors.

#include <shapefuzz/shapefuzz.hpp>

#include <examples/cute/tutorial/hopper/wgmma_tma_sm90.cu>

SHAPEFUZZ_KERNEL(
    cute_tma,
    "MatMul(a: f16[256 * i, 64 * j] layout(1, 0), b: f16[64 * j, 128 * l]) -> c layout(1, 0) where i > 0, j > 0, l > 0 with narrow_accumulator") {
  using Half = cute::half_t;
  const int m = call.dim("a", 0), k = call.dim("a", 1), n = call.dim("b", 1);
  gemm_nt(m, n, k, Half(1), call.in<Half>("a"), m, call.in<Half>("b"), n, Half(0),
          call.out<Half>("c"), m);
}
