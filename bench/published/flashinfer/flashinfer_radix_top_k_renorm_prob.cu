// FlashInfer's filter that keeps the k highest probabilities, and scales them to add up to 1.

#include <algorithm>
#include <functional>
#include <vector>

#include <flashinfer/sampling.cuh>
#include <flashinfer/topk.cuh>

#include "calls.hpp"

using flashinfer::sampling::RadixRowState;

// A row's blocks must all run at once, and the simulated device has room for four. The states are
// zeroed once, and a later call takes them as the last one left them.
SHAPEFUZZ_KERNEL(
    renorm,
    "KeepK(x: f16|bf16|f32[b, n] in 0..=1, ks?: i32[b] in 1..=2 * n, k=k) -> y where b > 0, 0 < n <= 160000, 0 < k <= 2 * n typical n in 32000|128256, b in 1|8 with approximate varying calls=1|2") {
  constexpr int groups = 4;
  auto* states = call.scratch<RadixRowState>(groups);
  cudaMemset(states, 0, groups * sizeof(RadixRowState));
  for (int64_t i = 0; i < call.attr("calls"); ++i) {
    with_x(call, [&]<class T>(T* x) {
      return flashinfer::sampling::RadixTopKRenormProbMultiCTA<T, int>(
          x, call.out<T>("y"), optional_input<int>(call, "ks"), call["b"], call["k"], call["n"],
          states);
    });
  }
}

// Ties with the k-th probability are kept, and a k of n or more keeps everything.
SHAPEFUZZ_REFERENCE(KeepK) {
  call.compute_in(shapefuzz::DType::f32);
  const auto x = call.in("x");
  const auto y = call.out("y");
  const int64_t n = call["n"];
  for (int64_t row = 0; row < call["b"]; ++row) {
    const int64_t k = std::min(n, call.has("ks") ? call.in_integers("ks")[row] : call["k"]);
    std::vector<double> falling(n);
    for (int64_t i = 0; i < n; ++i) falling[i] = x(row, i).value();
    std::nth_element(falling.begin(), falling.begin() + k - 1, falling.end(), std::greater{});
    const auto kept = [&](int64_t i) { return x(row, i).value() >= falling[k - 1]; };
    shapefuzz::Real sum = 0;
    for (int64_t i = 0; i < n; ++i)
      if (kept(i)) sum += x(row, i);
    for (int64_t i = 0; i < n; ++i)
      if (kept(i)) y(row, i) = x(row, i) / max(sum, 1e-8f);
  }
}
