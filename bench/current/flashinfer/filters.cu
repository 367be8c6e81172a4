// FlashInfer's samplers and filters by top k, top p and least p.

#include <algorithm>
#include <cmath>

#include "../sglang_cuda/tensors.hpp"
#include "csrc/renorm.cu"
#include "csrc/sampling.cu"

// The launchers take probabilities, which the tests make from logits in this way.
static std::vector<float> softmax_of_rows(std::vector<float> x, int64_t v) {
  for (auto row = x.begin(); row != x.end(); row += v) {
    double sum = 0;
    for (int64_t i = 0; i < v; ++i) sum += std::exp(double(row[i]));
    for (int64_t i = 0; i < v; ++i) row[i] = std::exp(double(row[i])) / sum;
  }
  return x;
}

static TensorView probabilities(shapefuzz::Call& call, Tensors& t) {
  std::vector<float> x(call.elements("logits"));
  cudaMemcpy(x.data(), call.in<float>("logits"), x.size() * sizeof(float), cudaMemcpyDeviceToHost);
  return t.of(softmax_of_rows(x, call["v"]), {call["t"], call["v"]});
}

// A row of probabilities, for a check.
struct Row {
  template <class Call>
  Row(Call& call, int64_t row) {
    const auto logits = call.in("logits");
    for (int64_t i = 0; i < call["v"]; ++i) p.push_back(logits(row, i).value());
    falling = p = softmax_of_rows(p, call["v"]);
    std::ranges::sort(falling, std::greater{});
    for (const float each : falling) masses.push_back(masses.back() + each);
  }

  int64_t count_above(int64_t i) const {
    return std::ranges::lower_bound(falling, p[i], std::greater{}) - falling.begin();
  }
  double mass_above(int64_t i) const { return masses[count_above(i)]; }

  std::vector<float> p, falling;
  std::vector<double> masses = {0};
};

// This allows for the rounding of a sum of probabilities.
constexpr double slack = 1e-4;

#define LOGITS "(logits: f32[t, v] in -20..20 dense, rows: i32[b] in 0..t dense, "
#define TOKENS                                                                                 \
  ", seed=seed, deterministic=0|1) -> token: i32[b], valid: bool[b] where 0 < t < 4, 0 < b < " \
  "4, v > 1, seed < 8"
#define TOP_K "k: i32[t] in 1..v dense"
#define TOP_P "p: f32[t] in 0.01..1 dense"
#define RANDOM call.attr("deterministic") != 0, std::nullopt, call["seed"], std::nullopt, 0

template <class Call, class Allowed>
static void expect_tokens(Call& call, Allowed allowed) {
  for (int64_t i = 0; i < call["b"]; ++i) {
    const int64_t row = call.in_integers("rows")[i], token = call.out_integers("token")[i];
    call.expect(call.out_integers("valid")[i] == 1, "the row counts as valid");
    call.expect(token >= 0 && token < call["v"], "the token is in the vocabulary");
    call.expect(allowed(Row(call, row), row, token), "the token passes the filter");
  }
}

SHAPEFUZZ_KERNEL(top_k_sampling_from_probs, "DrawK" LOGITS TOP_K TOKENS) {
  Tensors t(call);
  top_k_sampling_from_probs(probabilities(call, t), t("token"), t("valid"), t("rows"), t("k"), 0,
                            RANDOM);
}

SHAPEFUZZ_CHECK(DrawK) {
  expect_tokens(call, [&](const Row& row, int64_t r, int64_t token) {
    return row.count_above(token) < call.in_integers("k")[r];
  });
}

SHAPEFUZZ_KERNEL(top_p_sampling_from_probs, "DrawP" LOGITS TOP_P TOKENS) {
  Tensors t(call);
  top_p_sampling_from_probs(probabilities(call, t), t("token"), t("valid"), t("rows"), t("p"), 0,
                            RANDOM);
}

SHAPEFUZZ_CHECK(DrawP) {
  expect_tokens(call, [&](const Row& row, int64_t r, int64_t token) {
    return row.mass_above(token) < call.in("p")[r].value() + slack;
  });
}

SHAPEFUZZ_KERNEL(top_k_top_p_sampling_from_probs, "DrawBoth" LOGITS TOP_K ", " TOP_P TOKENS) {
  Tensors t(call);
  top_k_top_p_sampling_from_probs(probabilities(call, t), t("token"), t("valid"), t("rows"), t("k"),
                                  0, t("p"), 0, RANDOM);
}

SHAPEFUZZ_CHECK(DrawBoth) {
  expect_tokens(call, [&](const Row& row, int64_t r, int64_t token) {
    return row.count_above(token) < call.in_integers("k")[r] &&
           row.mass_above(token) < call.in("p")[r].value() + slack;
  });
}

SHAPEFUZZ_KERNEL(min_p_sampling_from_probs, "DrawLeast" LOGITS TOP_P TOKENS) {
  Tensors t(call);
  min_p_sampling_from_probs(probabilities(call, t), t("token"), t("valid"), t("rows"), t("p"), 0,
                            RANDOM);
}

SHAPEFUZZ_CHECK(DrawLeast) {
  expect_tokens(call, [&](const Row& row, int64_t r, int64_t token) {
    return row.p[token] * (1 + slack) >= row.falling[0] * call.in("p")[r].value();
  });
}

SHAPEFUZZ_KERNEL(
    top_p_renorm_probs,
    "KeepP(logits: f32[t, v] in -20..20 dense, p: f32[t] in 0.01..1 dense, deterministic=0|1) -> y where 0 < t < 4, v > 0 typical v in 4099|32000") {
  Tensors t(call);
  top_p_renorm_probs(probabilities(call, t), t("y"), t("p"), 0, call.attr("deterministic") != 0,
                     t.zeros<uint8_t>(call["t"] * (32768 + call["v"])));
}

SHAPEFUZZ_CHECK(KeepP) {
  const auto y = call.out("y");
  for (int64_t r = 0; r < call["t"]; ++r) {
    const Row row(call, r);
    const double p = call.in("p")[r].value();
    double kept = 0;
    for (int64_t i = 0; i < call["v"]; ++i) kept += y(r, i).value() != 0 ? row.p[i] : 0;
    call.expect(kept > p - slack, "what is kept adds up to p");
    for (int64_t i = 0; i < call["v"]; ++i) {
      if (y(r, i).value() == 0) continue;
      call.expect(row.mass_above(i) < p + slack, "nothing is kept after p is reached");
      call.expect(std::abs(y(r, i).value() * kept / row.p[i] - 1) < 1e-3, "y is normalized");
    }
  }
}

// Longer rows take several blocks, which the launcher refuses on a device as small as this one.
SHAPEFUZZ_KERNEL(
    top_k_mask_logits,
    "KeepK(logits: f16|f32[t, v] no_nan dense, k: i32[t] in 1..v dense) -> y where 0 < t < 8, 1 < v < 30000") {
  Tensors t(call);
  top_k_mask_logits(t("logits"), t("y"), t("k"), 0, t.zeros<uint8_t>(1 << 16));
}

SHAPEFUZZ_CHECK(KeepK) {
  const auto logits = call.in("logits");
  const auto y = call.out("y");
  for (int64_t r = 0; r < call["t"]; ++r) {
    const int64_t k = call.in_integers("k")[r];
    std::vector<double> falling;
    for (int64_t i = 0; i < call["v"]; ++i) falling.push_back(logits(r, i).value());
    std::ranges::sort(falling, std::greater{});
    int64_t kept = 0;
    for (int64_t i = 0; i < call["v"]; ++i) {
      const double x = logits(r, i).value(), got = y(r, i).value();
      kept += got == x && x >= falling[k - 1];
      call.expect(got == x || (got == -INFINITY && x <= falling[k - 1]), "the best are kept");
      call.expect(got == -INFINITY || x >= falling[k - 1], "the others are masked");
    }
    call.expect(kept >= k, "at least k are kept");
  }
}
