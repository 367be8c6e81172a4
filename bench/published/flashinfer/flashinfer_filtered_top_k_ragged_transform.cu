// FlashInfer's filtered top k of ragged rows, which adds an offset to each row's indices.

#include <flashinfer/sampling.cuh>
#include <flashinfer/topk.cuh>

#include "calls.hpp"
#include "selection.hpp"

SHAPEFUZZ_KERNEL(
    ragged_transform,
    "SelectRagged(x: f16|bf16|f32[b, n] no_nan, offsets: i32[b] in 0..1000000, lengths: i32[b] in 0..=n, k=k) -> indices: i32[b, k]" SELECTION_SIZES) {
  with_x(call, [&]<class T>(T* x) {
    return flashinfer::sampling::FilteredTopKRaggedTransform<T, int>(
        x, call.out<int>("indices"), input<int>(call, "offsets"), input<int>(call, "lengths"),
        call["b"], call["k"], call["n"]);
  });
}

SHAPEFUZZ_CHECK(SelectRagged) {
  for (int64_t row = 0; row < call["b"]; ++row)
    expect_selected(call, row, call.in_integers("lengths")[row], call.in_integers("offsets")[row]);
}
