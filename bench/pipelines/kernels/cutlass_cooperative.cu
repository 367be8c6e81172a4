// CUTLASS's warp-specialised GEMM whose two consumers share a tile. Clusters of two multicast B.

#include "collective.cuh"

SHAPEFUZZ_KERNEL(cutlass_cooperative,
                 "MatMul(a: f16[m, 8 * j], b: f16[8 * j, 8 * l]) -> c where m > 0, j > 0, l > 0") {
  run_gemm<cutlass::half_t, cutlass::half_t, RowMajor, Shape<_128, _64, _64>, Shape<_2, _1, _1>,
           cutlass::gemm::KernelTmaWarpSpecializedCooperative,
           cutlass::epilogue::TmaWarpSpecializedCooperative>(call);
}
