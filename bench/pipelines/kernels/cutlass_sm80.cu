// CUTLASS's multistage GEMM for sm_80.

#include <cutlass/gemm/device/gemm.h>

#include <shapefuzz/shapefuzz.hpp>

using cutlass::gemm::GemmShape;
using cutlass::layout::RowMajor;
using Half = cutlass::half_t;
using Gemm =
    cutlass::gemm::device::Gemm<Half, RowMajor, Half, RowMajor, Half, RowMajor, float,
                                cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80,
                                GemmShape<64, 64, 32>, GemmShape<32, 32, 32>, GemmShape<16, 8, 16>,
                                cutlass::epilogue::thread::LinearCombination<Half, 8, float, float>,
                                cutlass::gemm::threadblock::GemmIdentityThreadblockSwizzle<>, 4>;

SHAPEFUZZ_KERNEL(cutlass_sm80,
                 "MatMul(a: f16[m, 8 * j], b: f16[8 * j, 8 * l]) -> c where m > 0, j > 0, l > 0") {
  const int m = call["m"], k = call.dim("a", 1), n = call.dim("b", 1);
  Half* c = call.out<Half>("c");
  const cutlass::Status status =
      Gemm()({{m, n, k}, {call.in<Half>("a"), k}, {call.in<Half>("b"), n}, {c, n}, {c, n}, {1, 0}});
  if (status != cutlass::Status::kSuccess) call.unsupported(cutlassGetStatusString(status));
}
