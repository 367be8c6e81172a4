// Builds and calls one of CUTLASS's GEMMs for sm_90, as its own examples do.
#pragma once

#include <shapefuzz/shapefuzz.hpp>

#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cute/tensor.hpp>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/kernel/gemm_universal.hpp>
#include <cutlass/util/packed_stride.hpp>

using namespace cute;
using cutlass::layout::ColumnMajor;
using cutlass::layout::RowMajor;

// A is stored by rows, and so is the result. Three stages make the pipeline wrap around soon.
template <class In, class Out, class LayoutB, class Tile, class Cluster, class Schedule,
          class EpilogueSchedule>
void run_gemm(shapefuzz::Call& call) {
  using cutlass::arch::OpClassTensorOp;
  using cutlass::arch::Sm90;
  using Epilogue = typename cutlass::epilogue::collective::CollectiveBuilder<
      Sm90, OpClassTensorOp, Tile, Cluster, cutlass::epilogue::collective::EpilogueTileAuto, float,
      float, void, RowMajor, 16 / sizeof(Out), Out, RowMajor, 16 / sizeof(Out),
      EpilogueSchedule>::CollectiveOp;
  using Mainloop = typename cutlass::gemm::collective::CollectiveBuilder<
      Sm90, OpClassTensorOp, In, RowMajor, 16 / sizeof(In), In, LayoutB, 16 / sizeof(In), float,
      Tile, Cluster, cutlass::gemm::collective::StageCount<3>, Schedule>::CollectiveOp;
  using Kernel = cutlass::gemm::kernel::GemmUniversal<Shape<int, int, int>, Mainloop, Epilogue>;
  using Gemm = cutlass::gemm::device::GemmUniversalAdapter<Kernel>;

  const int m = call.dim("a", 0), k = call.dim("a", 1), n = call.dim("b", 1);
  const auto a = cutlass::make_cute_packed_stride(typename Kernel::StrideA{}, {m, k, 1});
  const auto b = cutlass::make_cute_packed_stride(typename Kernel::StrideB{}, {n, k, 1});
  const auto c = cutlass::make_cute_packed_stride(typename Kernel::StrideD{}, {m, n, 1});
  typename Gemm::Arguments arguments{cutlass::gemm::GemmUniversalMode::kGemm,
                                     {m, n, k},
                                     {call.in<In>("a"), a, call.in<In>("b"), b},
                                     {{1, 0}, nullptr, c, call.out<Out>("c"), c}};
  // With few multiprocessors, a block takes several tiles of a small problem.
  arguments.hw_info.sm_count = 2;
  cutlass::Status status = Gemm::can_implement(arguments);
  if (status == cutlass::Status::kSuccess) status = Gemm().run(arguments);
  if (status != cutlass::Status::kSuccess) call.unsupported(cutlassGetStatusString(status));
}
