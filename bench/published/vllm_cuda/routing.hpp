// What the tests of two releases of topk_softmax share.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <shapefuzz/torch.hpp>

#define ROUTING_SIZES \
  " where t > 0, 0 < k <= 64, k <= e typical e in 8|60|64|128|160|192|256|384|512|576"
#define ROUTING_OUTPUTS                                                                                 \
  ", k=k, renormalize=0|1) -> weights: f32[t, k], experts: i32[t, k], sources: i32[t, k]" ROUTING_SIZES \
  " varying ids=int32|uint32|int64"

// Returns room for the experts, in the type that the case asks for.
static at::Tensor new_ids(shapefuzz::Call& call) {
  const auto ids = call.attr_text("ids");
  const auto experts = shapefuzz::tensor(call, "experts");
  return at::empty_like(experts, ids == "int32"    ? at::kInt
                                 : ids == "uint32" ? at::kUInt32
                                                   : at::kLong);
}

// The bias changes which experts are chosen, but not their weights. A score that is NaN counts as
// 0.
template <class Call>
static void expect_routed(Call& call, int64_t row) {
  const int64_t e = call["e"], k = call["k"];
  std::vector<double> score(e), bias(e);
  for (int64_t i = 0; i < e; ++i) {
    score[i] = call.in("logits")(row, i).value();
    if (call.has("bias")) bias[i] = call.in("bias")[i].value();
  }
  const double top = *std::max_element(score.begin(), score.end());
  double sum = 0;
  for (double& each : score) sum += each = std::exp(each - top);
  for (double& each : score) each = std::isnan(sum) ? 0 : each / sum;

  const auto experts = call.out_integers("experts");
  const auto slack = [&](int64_t i) { return 1e-4 * score[i] + 1e-6 * std::abs(bias[i]) + 1e-37; };
  std::vector<bool> taken(e);
  double chosen = 0;
  for (int64_t j = 0; j < k; ++j) {
    const int64_t best = experts(row, j);
    call.expect(best >= 0 && best < e, "the expert exists");
    call.expect(!taken[best], "no expert comes twice");
    taken[best] = true;
    chosen += score[best];
    for (int64_t i = 0; i < e; ++i) {
      call.expect(
          taken[i] || score[i] + bias[i] - slack(i) <= score[best] + bias[best] + slack(best),
          "the best experts come first");
    }
    call.expect(call.out_integers("sources")(row, j) == j * call["t"] + row, "the source is right");
  }

  const double divisor = call.attr("renormalize") != 0 && !std::isnan(sum) ? chosen : 1;
  // The chosen scores may have underflowed.
  if (divisor < 1e-30) return;
  for (int64_t j = 0; j < k; ++j) {
    const double weight = score[experts(row, j)] / divisor;
    call.expect(
        std::abs(call.out("weights")(row, j).value() - weight) <= 2e-4 * weight + 1e-37 / divisor,
        "the weight is the expert's score");
  }
}
