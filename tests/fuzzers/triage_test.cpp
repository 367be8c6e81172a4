#include "fuzzers/triage/matching.hpp"

#include <gtest/gtest.h>

#include "fuzzers/triage/merge.hpp"

namespace shapefuzz {
namespace {

constexpr const char* signature = "Softmax(x: f32[n]) -> y";

Failure at_line(FailureKind kind, int line, const char* text) {
  return {kind, "it failed", Frame{"softmax", "k.cpp", line}, text};
}

// It fails from `first` to `last`.
Finding finding(const char* id, Failure failure, int64_t first, int64_t last = 1000) {
  return {
      .id = id,
      .target = "k",
      .signature = signature,
      .failure = std::move(failure),
      .smallest = {.op = "Softmax", .inputs = {Tensor::zeros(DType::f32, {first})}},
      .rule = Rule{{{{"n", Clause::Test::at_least, first}, {"n", Clause::Test::at_most, last}}}}};
}

bool are_one(const Finding& later, const Finding& earlier) {
  const Contract contract(signature);
  return is_same_cause(&contract, later, earlier);
}

const Failure wrong = {FailureKind::wrong_value, "y[0] is wrong"};

TEST(Sameness, FollowsAnExpressionToAnotherLine) {
  const Finding overrun = finding("a", at_line(FailureKind::memory, 10, "y[i] = x[i];"), 9);
  EXPECT_TRUE(are_one(finding("b", at_line(FailureKind::crash, 14, "y[i] = x[i];"), 100), overrun));
  EXPECT_FALSE(
      are_one(finding("b", at_line(FailureKind::memory, 10, "sum += x[i];"), 100), overrun));
}

TEST(Sameness, TellsCrashesWithoutLinesApartByRegionAndMessage) {
  const auto crash = [](const char* message, const char* address) {
    return Failure{FailureKind::crash, message, Frame{address, "libprebuilt.so"}};
  };
  const Finding division = finding("a", crash("SIGFPE", "+0x10"), 9, 20);
  EXPECT_TRUE(are_one(finding("b", crash("SIGFPE", "+0x80"), 12), division));
  EXPECT_FALSE(are_one(finding("b", crash("SIGFPE", "+0x10"), 100), division));
  EXPECT_FALSE(are_one(finding("b", crash("SIGABRT", "+0x10"), 12), division));
}

TEST(Sameness, JoinsTwoKindsOnlyIfEachMeetsTheOthersRule) {
  const Finding overrun = finding("a", at_line(FailureKind::memory, 10, "y[i] = x[i];"), 9);
  EXPECT_TRUE(are_one(finding("b", wrong, 9), overrun));
  EXPECT_FALSE(are_one(finding("b", wrong, 33), overrun));
}

TEST(Sameness, TakesAWiderRegionOfWrongValuesAsNew) {
  EXPECT_TRUE(are_one(finding("b", wrong, 34), finding("a", wrong, 33)));
  EXPECT_FALSE(are_one(finding("b", wrong, 2), finding("a", wrong, 33)));
}

TEST(Sameness, LetsNoLesserFindingExcuseAWrongValue) {
  EXPECT_FALSE(
      are_one(finding("b", wrong, 9), finding("a", {FailureKind::precision, "y[0] is off"}, 9)));
}

TEST(Merge, KeepsTheEarlierIdAndPartsTwoCausesThatShareOne) {
  const std::vector<RunResults> runs = {
      {.findings = {finding("a", wrong, 33)}},
      {.findings = {finding("b", wrong, 33), finding("a", wrong, 2, 3)}},
      {.fixed = {finding("c", wrong, 33)}}};
  const RunResults merged = merge(runs);
  ASSERT_EQ(merged.findings.size(), 2);
  EXPECT_EQ(merged.findings[0].id, "a");
  EXPECT_EQ(merged.findings[1].id, "a-2");
  EXPECT_TRUE(merged.fixed.empty());
}

}  // namespace
}  // namespace shapefuzz
