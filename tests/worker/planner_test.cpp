// The sizes that a search reaches for a given amount of work. No kernel is run.

#include "fuzzers/worker/planner.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fuzzers/generate/generate.hpp"

namespace shapefuzz {
namespace {

using Values = std::map<std::string, int64_t>;

struct Reach {
  int cases = 0;
  int empty_cases = 0;
  // Of each symbol, over the cases that are not empty.
  Values largest;
};

// The parent is the case of all zeros, as it is while libFuzzer has kept nothing else.
Reach reach_of(const std::string& signature, int64_t work, std::uint64_t seed) {
  const Contract contract(signature);
  Planner planner(contract, seed);
  const Buffer<int64_t> parent(8, 0);
  Reach reach;
  while (work > 0) {
    const Plan plan = planner.next(parent);
    const int64_t spent = work_per_call + (plan.c ? work_of(contract, *plan.c) : 0);
    planner.charge(spent);
    work -= spent;
    if (!plan.c) continue;
    ++reach.cases;
    if (std::ranges::any_of(plan.c->symbols, [](const auto& pair) { return pair.second == 0; })) {
      ++reach.empty_cases;
      continue;
    }
    for (const auto& [name, value] : plan.c->symbols)
      reach.largest[name.str()] = std::max(reach.largest[name.str()], value);
  }
  return reach;
}

TEST(Planner, DrawsNoCaseThatTheStepsShowToBeFarTooCostly) {
  constexpr int64_t price_of_a_row = 300'000;
  const Contract contract("Neg(x: f32[rows, cols]) -> y");
  Planner planner(contract, 1);
  int64_t total = 0;
  for (int plans = 0; total < 20'000'000'000; ++plans) {
    const Plan plan = planner.next({});
    const int64_t price =
        work_per_call + (plan.c ? price_of_a_row * *plan.c->symbols.find("rows") : 0);
    // The first plans come before any step has raised the rows.
    if (plans > 30) ASSERT_LT(price, std::max<int64_t>(8 * total, int64_t{1} << 31)) << plans;
    planner.charge(price);
    total += price;
  }
}

struct Tiled {
  std::string name;
  std::string signature;
  // A CPU kernel gets through some 3 thousand million in the default time.
  int64_t work;
  Values at_least;
};

class TiledSignatures : public testing::TestWithParam<Tiled> {};

TEST_P(TiledSignatures, GetSeveralTilesAlongEveryDim) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    Reach reach = reach_of(GetParam().signature, GetParam().work, seed);
    EXPECT_LT(2 * reach.empty_cases, reach.cases) << "seed " << seed;
    for (const auto& [symbol, value] : GetParam().at_least)
      EXPECT_GE(reach.largest[symbol], value) << symbol << ", seed " << seed;
  }
}

const std::string product = "MatMul(a: f32[m, k], b: f32[k, n]) -> y where ";

INSTANTIATE_TEST_SUITE_P(
    Planner, TiledSignatures,
    testing::ValuesIn(std::vector<Tiled>{
        {"large_tiles",
         product + "m % 256 == 0, n % 256 == 0, k % 256 == 0",
         500'000'000,
         {{"m", 1280}, {"n", 1280}, {"k", 1280}}},
        {"small_tiles",
         product + "m % 128 == 0, n % 128 == 0, k % 32 == 0",
         100'000'000,
         {{"m", 4224}, {"n", 4224}, {"k", 1056}}},
        {"lower_limits",
         product + "m >= 64, n >= 64, k >= 512",
         100'000'000,
         {{"m", 576}, {"n", 576}, {"k", 4608}}},
        {"one_dim_below_another",
         product + "m % 64 == 0, n % 64 == 0, k % 64 == 0, k <= m",
         100'000'000,
         {{"m", 1088}, {"n", 1088}, {"k", 320}}},
        {"batches",
         "MatMul(a: f16[b, m, k], b: f16[b, k, n]) -> y where m % 64 == 0, n % 64 == 0, k % 64 == 0",
         50'000'000,
         {{"b", 17}, {"m", 1088}, {"n", 1088}, {"k", 1088}}},
        {"transposed",
         "Gemm(a: f32[m, k], b: f32[n, k], c: f32[n], transB=1) -> y where m % 128 == 0, "
         "n % 128 == 0, k % 128 == 0",
         200'000'000,
         {{"m", 1152}, {"n", 1152}, {"k", 1152}}},
        {"multiplied_dim",
         "Softmax(x: f32[rows, 128 * t]) -> y",
         5'000'000,
         {{"rows", 513}, {"t", 513}}},
        {"fixed_dim",
         "Softmax(x: f32[rows, cols]) -> y where cols == 4096",
         10'000'000,
         {{"rows", 65}}},
        {"window_larger_than_a_tile",
         "Conv(x: f32[n, c, h, w], w: f32[o, c, 3, 3]) -> y where c % 32 == 0, o % 64 == 0",
         30'000'000,
         {{"n", 33}, {"c", 1056}, {"o", 1088}, {"h", 65}, {"w", 65}}},
        {"quadratic",
         "Attention(q: f16[b, h, s, 64], k: f16[b, h, s, 64], v: f16[b, h, s, 64]) -> y "
         "where s % 128 == 0, h > 0",
         300'000'000,
         {{"b", 17}, {"h", 17}, {"s", 640}}},
    }),
    [](const testing::TestParamInfo<Tiled>& info) { return info.param.name; });

TEST(SizeSchedule, TakesEachSymbolToItsLimit) {
  const Contract contract("Neg(x: f32[r, c]) -> y where r <= 4, c % 8 == 0, c <= 48");
  const SizeSchedule schedule(contract);
  std::vector<int64_t> elements;
  for (const SizeStep& size_step : schedule.size_steps())
    elements.push_back(size_step.cost.elements / 2);
  EXPECT_THAT(elements, testing::ElementsAre(1 * 8, 2 * 8, 1 * 16, 3 * 8, 1 * 24, 4 * 8, 2 * 16,
                                             1 * 40, 1 * 48, 3 * 24, 4 * 40, 4 * 48));
}

TEST(SizeSchedule, HasNoStepsIfOnlyEmptyCasesAreWithinTheLimits) {
  const Contract contract("Neg(x: f32[r, c]) -> y where r % 8192 == 0, c % 8192 == 0");
  EXPECT_THAT(SizeSchedule(contract).size_steps(), testing::IsEmpty());
}

// Each head takes a block of its own, which costs the same for any number of keys up to 192.
TEST(Planner, GrowsADimThatCostsLittleAheadOfOneThatCostsMuch) {
  const Contract contract(
      "Attention(q: f16[1, h, s, 128], k: f16[1, h, t, 128], v: f16[1, h, t, 128]) -> y where h > 0, s > 0, t > 0");
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Planner planner(contract, seed);
    int64_t most_keys = 0;
    for (int64_t blocks = 0; blocks < 300;) {
      const Plan plan = planner.next({});
      if (!plan.c) continue;
      const Shape& keys = plan.c->input(1).shape;
      const int64_t tiles = keys[1] * (1 + keys[2] / 192) * (1 + plan.c->input(0).dim(2) / 128);
      planner.charge(100'000 * tiles);
      blocks += tiles;
      most_keys = std::max(most_keys, keys[2]);
    }
    EXPECT_GT(most_keys, 192) << "with seed " << seed;
  }
}

TEST(Planner, TriesAStepAgainIfItWasGivenUp) {
  const Contract contract(product + "m % 64 == 0, n % 64 == 0, k % 64 == 0, m > 0, n > 0, k > 0");
  const auto steps_of_65_tiles = [&](bool gives_up) {
    Planner planner(contract, 1);
    int count = 0;
    for (int64_t work = 0; work < 300'000'000;) {
      const Plan plan = planner.next({});
      const bool is_that_step = dims_of(plan.choices) == Buffer<int64_t>{64, int64_t{65} * 64, 64};
      work += work_of(contract, *plan.c);
      planner.charge(work_of(contract, *plan.c));
      if (is_that_step && count++ == 0 && gives_up) planner.postpone();
    }
    return count;
  };
  EXPECT_EQ(steps_of_65_tiles(false), 1);
  EXPECT_EQ(steps_of_65_tiles(true), 2);
}

}  // namespace
}  // namespace shapefuzz
