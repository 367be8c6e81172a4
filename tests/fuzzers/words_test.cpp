// What the words of a signature make the generator draw, and where they are refused.

#include <gmock/gmock.h>

#include <set>

#include "fuzzers/generate/checked_contract.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/generate/large_cases.hpp"
#include "oracles/contract/admission.hpp"

namespace shapefuzz {
namespace {

using testing::Contains;
using testing::ElementsAre;

// Collects `measure(case)` over many cases, each of which the signature must admit.
template <class Measure>
auto seen_in(const std::string& signature, const Measure& measure) {
  const Contract contract(signature, {.has_own_reference = signature.starts_with("Op(")});
  std::set<decltype(measure(Case()))> seen;
  Random random(1);
  for (int sample = 0; sample < 600; ++sample) {
    std::optional<Case> c = random_case(contract, random, int64_t{8} << sample % 7);
    if (!c) continue;
    EXPECT_EQ(find_violation(contract, *c), std::nullopt) << signature;
    seen.insert(measure(*c));
  }
  return seen;
}

TEST(Views, RowsHaveAnyPaddingAndADenseLastDim) {
  const auto paddings = seen_in("Neg(x: f32[rows, cols] row_strided) -> y where rows > 1, cols > 1",
                                [](const Case& c) {
                                  EXPECT_EQ(c.input(0).strides()[1], 1);
                                  return c.input(0).strides()[0] - c.input(0).dim(1);
                                });
  EXPECT_EQ(*paddings.begin(), 0);
  EXPECT_THAT(paddings, Contains(1));
  EXPECT_GT(paddings.size(), 4);
}

TEST(Views, AlignmentHoldsForEachRowAndIsOftenNoMore) {
  const auto remainders = seen_in(
      "Neg(x: f16[rows, cols] row_strided aligned(16)) -> y where rows > 1, cols > 0",
      [](const Case& c) {
        return std::pair(c.input(0).layout.offset * 2 % 32, c.input(0).strides()[0] * 2 % 32);
      });
  EXPECT_THAT(remainders,
              ElementsAre(std::pair(0, 0), std::pair(0, 16), std::pair(16, 0), std::pair(16, 16)));
}

TEST(Views, ALayoutOrdersTheStrides) {
  const auto are_channels_last =
      seen_in("Neg(x: f32[2, c, 3, 5] layout(0, 2, 3, 1)) -> y where c > 1", [](const Case& c) {
        const int64_t channels = c.input(0).dim(1);
        return c.input(0).strides() == Strides{15 * channels, 1, 5 * channels, channels};
      });
  EXPECT_THAT(are_channels_last, ElementsAre(true));
}

TEST(Values, NoNanKeepsInfinities) {
  const auto classes = seen_in("Neg(x: f32[1] no_nan) -> y",
                               [](const Case& c) { return std::fpclassify(c.input(0).real(0)); });
  EXPECT_THAT(classes, Contains(FP_INFINITE));
  EXPECT_THAT(classes, testing::Not(Contains(FP_NAN)));
}

TEST(Indices, AreDistinctButForTheFiller) {
  const auto fillers =
      seen_in("Op(slot: i64[t] in 0..n distinct or -1, cache: f32[n]) -> y", [](const Case& c) {
        std::set<int64_t> slots;
        for (const int64_t slot : c.integers(0)) {
          EXPECT_TRUE(slot == -1 ||
                      (slot >= 0 && slot < c.input(1).size() && slots.insert(slot).second));
        }
        return std::min<int64_t>(c.input(0).size() - std::ssize(slots), 2);
      });
  EXPECT_THAT(fillers, ElementsAre(0, 1, 2));
}

TEST(Indices, AreSorted) {
  const auto have_repeats =
      seen_in("Op(ids: i32[t] in 0..n sorted, table: f32[n]) -> y", [](const Case& c) {
        const Buffer<int64_t> ids = c.integers(0);
        EXPECT_TRUE(std::ranges::is_sorted(ids));
        return std::ranges::adjacent_find(ids) != ids.end();
      });
  EXPECT_THAT(have_repeats, ElementsAre(false, true));
}

TEST(Indices, OffsetsRunFromZeroToTheTotal) {
  const auto have_empty_segments =
      seen_in("Op(x: f32[n], starts: i32[b + 1] offsets(n)) -> y", [](const Case& c) {
        const Buffer<int64_t> starts = c.integers(1);
        EXPECT_TRUE(std::ranges::is_sorted(starts));
        EXPECT_EQ(starts.front(), 0);
        EXPECT_EQ(starts.back(), c.input(0).size());
        return std::ranges::adjacent_find(starts) != starts.end();
      });
  EXPECT_THAT(have_empty_segments, ElementsAre(false, true));
}

TEST(Indices, RowsThatNoneNamesOftenHoldNan) {
  const auto are_spoilt = seen_in(
      "Op(cache: f32[n, 4], slot: i64[1] in 0..n) -> y: [4] where n > 3", [](const Case& c) {
        int64_t nans = 0;
        for (int64_t at = 0; at < c.input(0).size(); ++at)
          nans += std::isnan(c.input(0).real(at)) ? 1 : 0;
        return nans == c.input(0).size() - 4 &&
               !std::isnan(c.input(0).real(4 * c.input(1).integer(0)));
      });
  EXPECT_THAT(are_spoilt, ElementsAre(false, true));
}

TEST(Symbols, TakeEachListedValueAndNoOther) {
  EXPECT_THAT(seen_in("Neg(x: f32[t, d]) -> y where d in 64|96|128",
                      [](const Case& c) { return c.input(0).dim(1); }),
              ElementsAre(64, 96, 128));
}

TEST(Attributes, SpreadOverTheOrdersOfMagnitudeOfARange) {
  EXPECT_THAT(seen_in("LeakyRelu(x: f32[n], alpha in 0.002..9) -> y",
                      [](const Case& c) { return std::floor(std::log10(c.real_attr("alpha"))); }),
              ElementsAre(-3, -2, -1, 0));
}

TEST(Attributes, OfLaterOpsetsAreDrawnOnlyIfNamed) {
  const auto has_window = [](const Case& c) {
    return c.has_attr("left_window_size") && c.attr("left_window_size") >= 0;
  };
  EXPECT_THAT(seen_in("Attention(*)", has_window), ElementsAre(false));
  EXPECT_THAT(seen_in("Attention(q: f32[...], k: f32[...], v: f32[...], left_window_size=*) -> y",
                      has_window),
              ElementsAre(false, true));
}

TEST(Words, AreRefusedWhereTheyWouldDoNothing) {
  for (const char* signature : {
           "Neg(x: f32[n] row_strided) -> y",
           "Neg(x: f32[m, n] dense strided) -> y",
           "Neg(x: f32[n] aligned(24)) -> y",
           "Neg(x: f32[n] aligned(16) unaligned) -> y",
           "Neg(x: f32[m, n] layout(0, 0)) -> y",
           "Neg(x: f32[m, n] layout(0, 2, 1)) -> y",
           "Neg(x: f32[m, n]) -> y layout(0, 2, 1)",
           "Neg(x: i32[n] no_nan) -> y",
           "Neg(x: f32[n] finite no_nan) -> y",
           "Neg(x: f32[n] distinct) -> y",
           "Neg(x: f32[n] sorted) -> y",
           "Neg(x: i32[m, n] offsets(n)) -> y",
           "Neg(x: i32[n] or -1) -> y",
           "Neg(x: f32[n]) -> y where n in 4|4",
           "Neg(x: f32[n]) -> y where n < 8 typical n in 64",
           "Neg(x: f32[n]) -> y typical m in 64",
           "Softmax(x: f32[m, n], axis in 0..2) -> y",
           "Exp(x: f32[n]) -> y with error(steps=1)",
           "Exp(x: f32[n]) -> y with error()",
           "Exp(x: f32[n]) -> y with error(rel=-1)",
           "Exp(x: f32[n]) -> y with error(rel=1e-3, rel=1e-4)",
           "Add(a: i32[n], b: i32[n]) -> y with error(ulp=4)",
           "Exp(x: f32[n]) -> y with exact",
           "MatMul(a: f64[m, k], b: f64[k, n]) -> y with tf32",
           "Exp(x: f32[n]) -> y backward(dy) -> dx, dz",
           "Exp(x: f32[n]) -> y backward(dy) -> _",
           "Exp(x: f32[n]) -> y backward(dy) -> dx with validates",
           "ArgMax(x: f32[n]) -> y backward(dy) -> dx",
           "Neg(x: i4[n]) -> y",
       }) {
    EXPECT_THROW(checked_contract(signature, {}, "", 0), LocatedError) << signature;
  }
}

TEST(Words, ASymbolIsStretchedByWholeBlocksIfADimCountsThem) {
  const Contract contract(
      "DequantizeLinear(x: i8[m, n], scale: f32[(m + 31) / 32, n], axis=0, block_size=32) -> y");
  Random random(1);
  const std::vector<Case> cases = stretched_cases(contract, random);
  ASSERT_FALSE(cases.empty());
  EXPECT_EQ(cases.front().input(0).dim(0) % 32, 0);
  EXPECT_GT(cases.front().variant(large_size_variant) * cases.front().input(0).dim(1),
            int64_t{1} << 31);
}

TEST(Words, ASymbolOfAnAttributeOftenHasItsLeastValue) {
  const Contract contract(
      "Conv(x: f32[1, 1, n], w: f32[1, 1, k], pads=[p, p], strides=[s], dilations=[d]) -> y "
      "where k > 0, s > 0, d > 0, n + 2 * p > d * (k - 1)");
  Random random(1);
  int plain = 0;
  for (int draw = 0; draw < 1000; ++draw) {
    const std::optional<Case> c = random_case(contract, random, 1 << 14);
    plain += static_cast<int>(c && *c->symbols.find("p") == 0 && *c->symbols.find("s") == 1 &&
                              *c->symbols.find("d") == 1 && *c->symbols.find("k") > 1);
  }
  EXPECT_GT(plain, 20);
}

}  // namespace
}  // namespace shapefuzz
