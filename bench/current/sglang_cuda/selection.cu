// SGLang's softmax, its selection of tokens, and its sorting of tokens by expert.

#include <algorithm>
#include <set>

#include "../top_k_check.hpp"
#include "elementwise/fast_topk.cuh"
#include "moe/moe_align_kernel.cu"
#include "sampling/argmax.cuh"
#include "sampling/softmax.cuh"
#include "tensors.hpp"

using namespace sglang;

// This is the configuration for rows of 3,076 to 4,096 logits. It takes shorter ones too.
SHAPEFUZZ_KERNEL(
    softmax,
    "Temper(x: f32[b * r, 4 * v] no_nan row_strided aligned(16), temperature?: f32[b] in 0.01..10 dense) -> y where r > 0, 0 < v <= 1024, b * r < 65536") {
  Tensors t(call);
  SoftmaxKernel<false, 256, 4, 1, float>::run(t("x"), t("y"), t.optional("temperature"), call["r"],
                                              1);
}

SHAPEFUZZ_REFERENCE(Temper) {
  const auto x = call.in("x");
  const auto y = call.out("y");
  const int64_t v = 4 * call["v"];
  for (int64_t row = 0; row < call["b"] * call["r"]; ++row) {
    const Real temperature = call.has("temperature") ? call.in("temperature")[row / call["r"]] : 1;
    Real top = x(row, 0), sum = 0;
    for (int64_t i = 0; i < v; ++i) top = max(top, x(row, i));
    for (int64_t i = 0; i < v; ++i) sum += exp((x(row, i) - top) / temperature);
    for (int64_t i = 0; i < v; ++i) y(row, i) = exp((x(row, i) - top) / temperature) / sum;
  }
}

SHAPEFUZZ_KERNEL(
    argmax,
    "ArgMax(x: bf16|f32[b, 8 * v] no_nan row_strided aligned(16), axis=1, keepdims=0) -> y where v > 0, b < 65536") {
  Tensors t(call);
  const auto run =
      call.dtype("x") == "f32" ? ArgmaxKernel<float, false>::run : ArgmaxKernel<bf16_t, false>::run;
  run(t("x"), t("y"), t.zeros<int64_t>(call["b"]));
}

SHAPEFUZZ_KERNEL(
    fast_topk,
    "Best(score: f32[b, n + s] finite row_strided, lengths: i32[b] in n / 2..=n dense, starts?: i32[b] in 0..=s dense) -> indices: i32[b, 512] where 0 < b < 4, s < 64 typical n in 8192|32768|131072") {
  Tensors t(call);
  FastTopKKernel<512, false>::run(t("score"), t.optional("starts"), t("indices"), t("lengths"));
}

SHAPEFUZZ_CHECK(Best) {
  for (int64_t row = 0; row < call["b"]; ++row) {
    const int64_t length = call.in_integers("lengths")[row];
    const int64_t start = call.has("starts") ? call.in_integers("starts")[row] : 0;
    expect_best(call, 512, row, start, length);
  }
}

// Expert -1 has a bucket too. The wrapper uses one block where the work fits in one.
SHAPEFUZZ_KERNEL(
    moe_align_block_size,
    "Align(ids: i32[n] in -1..e dense, e=e, block=block) -> order: i32[n + (e + 1) * (block - 1)], experts: i32[(n + (e + 1) * (block - 1) + block - 1) / block], total: i32[1] where n > 0, 0 < e < 8192, block in 16|64") {
  Tensors t(call);
  using Kernel = MoeAlignBlockSizeKernel<int32_t, false, false, true>;
  const int64_t buckets = call["e"] + 1, needed = std::max(call["n"], buckets);
  if (needed > 1024) {
    return Kernel::run(t("ids"), buckets, call["block"], t("order"), t("experts"), t("total"),
                       t.zeros<int32_t>(buckets + 1), true);
  }
  const int64_t threads = std::max(needed, (call.elements("order") + 31) / 32);
  Kernel::run_single_cta(t("ids"), buckets, call["block"], t("order"), t("experts"), t("total"),
                         true, false, std::min<int64_t>((threads + 31) / 32 * 32, 1024));
}

SHAPEFUZZ_CHECK(Align) {
  const auto ids = call.in_integers("ids");
  const auto order = call.out_integers("order"), experts = call.out_integers("experts");
  const int64_t total = call.out_integers("total")[0];
  call.expect(total % call["block"] == 0 && total <= order.size(), "the total is whole blocks");
  std::set<int64_t> placed;
  for (int64_t at = 0; at < total; ++at) {
    if (order[at] == call["n"]) continue;
    call.expect(order[at] >= 0 && order[at] < call["n"], "a slot has a token or padding");
    call.expect(ids[order[at]] == experts[at / call["block"]], "a token is with its expert");
    call.expect(placed.insert(order[at]).second, "no token is repeated");
  }
  call.expect(std::ssize(placed) == call["n"], "every token is placed");
}
