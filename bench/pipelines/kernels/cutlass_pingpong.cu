// CUTLASS's warp-specialised GEMM whose two consumers take turns.

#include "collective.cuh"

SHAPEFUZZ_KERNEL(
    cutlass_pingpong,
    "MatMul(a: bf16[m, 8 * j], b: bf16[8 * j, 8 * l] layout(1, 0)) -> c where m > 0, j > 0, l > 0") {
  run_gemm<cutlass::bfloat16_t, cutlass::bfloat16_t, ColumnMajor, Shape<_64, _128, _32>,
           Shape<_1, _1, _1>, cutlass::gemm::KernelTmaWarpSpecializedPingpong,
           cutlass::epilogue::TmaWarpSpecialized>(call);
}
