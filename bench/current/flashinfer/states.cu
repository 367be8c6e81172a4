// FlashInfer's merging of attention states, and its store to a paged cache.

#include "../sglang_cuda/tensors.hpp"
#include "csrc/cascade.cu"
#include "csrc/page.cu"

// A state's log of the sum of exponentials is to base 2.
constexpr double ln2 = 0.6931471805599453;

#define STATES \
  "(a: f16[t, h, d] finite dense, a_lse: f32[t, h] in -50..50 dense, b: f16[t, h, d] finite dense, b_lse: f32[t, h] in -50..50 dense"
#define SIZES " where t > 0, 0 < h <= 128, d in 64|128|256|512"

SHAPEFUZZ_KERNEL(merge_state,
                 "Merge" STATES ") -> y, lse: f32[t, h]" SIZES " typical h in 32|128") {
  Tensors t(call);
  merge_state(t("a"), t("a_lse"), t("b"), t("b_lse"), t("y"), t("lse"));
}

SHAPEFUZZ_KERNEL(merge_state_in_place, "Merge" STATES ") -> y over a, lse over a_lse" SIZES) {
  Tensors t(call);
  merge_state_in_place(t("a"), t("a_lse"), t("b"), t("b_lse"), std::nullopt);
}

SHAPEFUZZ_REFERENCE(Merge) {
  call.compute_in(shapefuzz::DType::f32);
  const auto a = call.in("a"), b = call.in("b");
  const auto y = call.out("y");
  const int64_t d = call["d"];
  for (int64_t head = 0; head < call["t"] * call["h"]; ++head) {
    const Real a_lse = call.in("a_lse")[head], b_lse = call.in("b_lse")[head];
    const Real top = max(a_lse, b_lse);
    const Real of_a = exp((a_lse - top) * ln2), of_b = exp((b_lse - top) * ln2);
    call.out("lse")[head] = top + log(of_a + of_b) / ln2;
    for (int64_t at = head * d; at < (head + 1) * d; ++at)
      y[at] = (of_a * a[at] + of_b * b[at]) / (of_a + of_b);
  }
}

SHAPEFUZZ_KERNEL(
    merge_states,
    "MergeAll(x: f16[t, n, h, d] finite dense, x_lse: f32[t, n, h] in -50..50 dense) -> y: [t, h, d], lse: f32[t, h]" SIZES
    ", n > 0") {
  Tensors t(call);
  merge_states(t("x"), t("x_lse"), t("y"), t("lse"));
}

// The kernel for many states keeps its partial results as f16, so any step may round to that.
SHAPEFUZZ_REFERENCE(MergeAll) {
  const auto x = call.in("x"), x_lse = call.in("x_lse");
  const auto y = call.out("y");
  for (int64_t row = 0; row < call["t"]; ++row) {
    for (int64_t head = 0; head < call["h"]; ++head) {
      Real top = x_lse(row, 0, head), sum = 0;
      for (int64_t s = 0; s < call["n"]; ++s) top = max(top, x_lse(row, s, head));
      for (int64_t s = 0; s < call["n"]; ++s) sum += exp((x_lse(row, s, head) - top) * ln2);
      call.out("lse")(row, head) = top + log(sum) / ln2;
      for (int64_t s = 0; s < call["n"]; ++s) {
        const Real weight = exp((x_lse(row, s, head) - top) * ln2) / sum;
        for (int64_t i = 0; i < call["d"]; ++i) y(row, head, i) += weight * x(row, s, head, i);
      }
    }
  }
}

// One request has all the pages, in order, so a token's position is its slot.
SHAPEFUZZ_KERNEL(
    append_paged_kv_cache,
    "PagedCacheStore(k: f16[t, h, d] row_strided aligned(16), v: f16[t, h, d] row_strided aligned(16), keys: f16[pages, size, h, d] dense, values: f16[pages, size, h, d] dense, slots: i32[t] in 0..size * pages distinct dense) -> keys2 over keys, values2 over values where t > 0, 0 < h <= 32, d in 64|128|256, pages > 0, size in 1|5|16") {
  Tensors t(call);
  const int pages = call["pages"], size = call["size"];
  std::vector<int> table(pages);
  for (int page = 0; page < pages; ++page) table[page] = page;
  append_paged_kv_cache(t("k"), t("v"), t.zeros<int>(call["t"]), t("slots"), t("keys"), t("values"),
                        t.of(table, {pages}), t.of<int>({0, pages}, {2}), t.of<int>({size}, {1}),
                        0);
}
