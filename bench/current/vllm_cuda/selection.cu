// vLLM's choice of the best keys for sparse attention, and its sorting of tokens by expert.

#include <set>

#include <shapefuzz/torch.hpp>

#include "../top_k_check.hpp"
#include "attention/dsa/topk/top_k_per_row.cu"
#include "attention/dsa/topk/topk.cu"
#include "moe/moe_align_sum_kernels.cu"

using shapefuzz::stable_tensor;

SHAPEFUZZ_KERNEL(
    top_k_per_row_prefill,
    "BestInRange(score: f32[b, s + n] no_nan row_strided, starts: i32[b] in 0..=s dense, ends: i32[b] in s..=s + n dense, k=k) -> indices: i32[b, k] where 0 < b < 4, s < 64, n > 0, k in 16|512|2048 typical n in 8192") {
  auto indices = stable_tensor(call, "indices");
  const auto score = stable_tensor(call, "score");
  top_k_per_row_prefill(score, stable_tensor(call, "starts"), stable_tensor(call, "ends"), indices,
                        call["b"], score.stride(0), score.stride(1), call["k"]);
}

SHAPEFUZZ_CHECK(BestInRange) {
  const auto starts = call.in_integers("starts"), ends = call.in_integers("ends");
  for (int64_t row = 0; row < call["b"]; ++row)
    expect_best(call, call["k"], row, starts[row], ends[row] - starts[row]);
}

// A request has `next` rows, and each sees one more key than the row before it.
SHAPEFUZZ_KERNEL(
    top_k_per_row_decode,
    "BestSoFar(score: f32[b * next, n] no_nan row_strided, lengths: i32[b] in next..=n dense, k=k) -> indices: i32[b * next, k] where 0 < b < 3, 0 < next < 3, n >= next, k in 16|512|2048 typical n in 16384|204800") {
  auto indices = stable_tensor(call, "indices");
  const auto score = stable_tensor(call, "score");
  top_k_per_row_decode(score, call["next"], stable_tensor(call, "lengths"), indices, score.size(0),
                       score.stride(0), score.stride(1), call["k"]);
}

SHAPEFUZZ_CHECK(BestSoFar) {
  const int64_t next = call["next"];
  for (int64_t row = 0; row < call["b"] * next; ++row)
    expect_best(call, call["k"], row, 0,
                call.in_integers("lengths")[row / next] - next + row % next + 1);
}

SHAPEFUZZ_KERNEL(
    persistent_topk,
    "Best(score: f32[b, n] no_nan dense, lengths: i32[b] in n / 2..=n dense, k=k) -> indices: i32[b, k] where b in 1|2|33, n > 0, k in 512|2048 typical n in 8192|32768") {
  auto indices = stable_tensor(call, "indices");
  auto workspace =
      torch::stable::new_empty(indices, {1 << 20}, torch::headeronly::ScalarType::Byte);
  persistent_topk(stable_tensor(call, "score"), stable_tensor(call, "lengths"), indices, workspace,
                  call["k"], call["n"]);
}

SHAPEFUZZ_CHECK(Best) {
  for (int64_t row = 0; row < call["b"]; ++row)
    expect_best(call, call["k"], row, 0, call.in_integers("lengths")[row]);
}

SHAPEFUZZ_KERNEL(
    moe_align_block_size,
    "Align(ids: i32[t, k] in 0..e dense, e=e, block=block) -> order: i32[t * k + e * (block - 1)], experts: i32[(t * k + e * (block - 1) + block - 1) / block], total: i32[1] where t > 0, 0 < k <= 8, k <= e <= 992, block in 16|64") {
  moe_align_block_size(stable_tensor(call, "ids"), call["e"], call["block"],
                       stable_tensor(call, "order"), stable_tensor(call, "experts"),
                       stable_tensor(call, "total"), std::nullopt, std::nullopt);
}

SHAPEFUZZ_CHECK(Align) {
  const auto ids = call.in_integers("ids");
  const auto order = call.out_integers("order"), experts = call.out_integers("experts");
  const int64_t total = call.out_integers("total")[0];
  call.expect(total % call["block"] == 0 && total <= order.size(), "the total is whole blocks");
  std::set<int64_t> placed;
  for (int64_t at = 0; at < total; ++at) {
    if (order[at] == ids.size()) continue;
    call.expect(order[at] >= 0 && order[at] < ids.size(), "a slot has a token or padding");
    call.expect(ids[order[at]] == experts[at / call["block"]], "a token is with its expert");
    call.expect(placed.insert(order[at]).second, "no token is repeated");
  }
  call.expect(std::ssize(placed) == ids.size(), "every token is placed");
}
