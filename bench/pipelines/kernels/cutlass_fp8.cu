// CUTLASS's warp-specialised GEMM on fp8. Clusters of two multicast A.

#include "collective.cuh"

SHAPEFUZZ_KERNEL(
    cutlass_fp8,
    "Fp8MatMul(a: f8e4m3[m, 16 * j], b: f8e4m3[16 * j, 4 * l] layout(1, 0)) -> c: f32[m, 4 * l] where m > 0, j > 0, l > 0") {
  run_gemm<cutlass::float_e4m3_t, float, ColumnMajor, Shape<_64, _64, _128>, Shape<_1, _2, _1>,
           cutlass::gemm::KernelTmaWarpSpecialized, cutlass::epilogue::TmaWarpSpecialized>(call);
}

SHAPEFUZZ_REFERENCE(Fp8MatMul) {
  const auto widened = [&](const char* name) {
    return call.apply("Cast", {call.in(name)}, {{"to", shapefuzz::DType::f32}});
  };
  call.out("c").assign(call.apply("MatMul", {widened("a"), widened("b")}));
}
