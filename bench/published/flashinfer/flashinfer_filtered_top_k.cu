// FlashInfer's filtered top k.

#include <flashinfer/sampling.cuh>
#include <flashinfer/topk.cuh>

#include "calls.hpp"
#include "selection.hpp"

SHAPEFUZZ_KERNEL(
    filtered_top_k,
    "Select(x: f16|bf16|f32[b, n] no_nan, lengths?: i32[b] in 0..=n, k=k) -> values: [b, k], indices: i32[b, k]" SELECTION_SIZES) {
  with_x(call, [&]<class T>(T* x) {
    return flashinfer::sampling::FilteredTopK<T, int>(
        x, call.out<int>("indices"), call.out<T>("values"), optional_input<int>(call, "lengths"),
        call["b"], call["k"], call["n"]);
  });
}

SHAPEFUZZ_CHECK(Select) {
  const auto x = call.in("x");
  const auto values = call.out("values");
  const auto indices = call.out_integers("indices");
  for (int64_t row = 0; row < call["b"]; ++row) {
    expect_selected(call, row, call.has("lengths") ? call.in_integers("lengths")[row] : call["n"],
                    0);
    for (int64_t j = 0; j < call["k"]; ++j) {
      const int64_t i = indices(row, j);
      call.expect(values(row, j).value() == (i < 0 ? 0 : x(row, i).value()),
                  "the value is the one that its index names");
    }
  }
}
