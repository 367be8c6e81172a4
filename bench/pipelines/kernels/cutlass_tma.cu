// CUTLASS's GEMM with TMA and no specialised warps, on TF32. Its grid has a row for every 32
// columns, so it cannot be launched past 2,097,120 of them.

#include "collective.cuh"

SHAPEFUZZ_KERNEL(
    cutlass_tma,
    "MatMul(a: f32[m, 4 * j], b: f32[4 * j, 4 * l] layout(1, 0)) -> c where m > 0, j > 0, l > 0, l <= 1024 with tf32") {
  run_gemm<float, float, ColumnMajor, Shape<_64, _32, _32>, Shape<_1, _1, _1>,
           cutlass::gemm::KernelTma, cutlass::epilogue::NoSmemWarpSpecialized>(call);
}
