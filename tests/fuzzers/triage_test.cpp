// Which failures belong to a finding, and how findings are followed from run to run.

#include <gtest/gtest.h>

#include "core/formats/finding_json.hpp"
#include "fuzzers/matching/baseline_entry.hpp"
#include "fuzzers/matching/identity.hpp"
#include "fuzzers/matching/merge.hpp"
#include "fuzzers/regions/widening.hpp"
#include "oracles/contract/admission.hpp"

namespace shapefuzz {
namespace {

using enum FailureKind;
using enum Clause::Test;

constexpr const char* signature = "Softmax(x: f32[n]) -> y";

const Contract& contract() {
  static const Contract softmax(signature);
  return softmax;
}

Case case_of_size(int64_t n) {
  Case c{.op = "Softmax", .inputs = {Tensor::zeros(DType::f32, {n})}};
  find_violation_in_saved(contract(), c);
  return c;
}

Rule sizes(int64_t first, int64_t last) {
  return {{{{"n", at_least, first}, {"n", at_most, last}}}};
}

Failure at_line(FailureKind kind, int line, const char* text) {
  return {kind, "it failed", Frame{"softmax", "k.cpp", line}, text};
}
Failure off_by(double error, FailureKind kind = wrong_value) {
  return {.kind = kind, .error = error};
}
Failure because(const char* reason, FailureKind kind = crash) {
  return {.kind = kind, .reason = reason};
}
Failure crash_of(CrashType type, const char* reason = "") {
  return {.crash_type = type, .reason = reason};
}

Failure race_between(int line, int other) {
  return {race, "", Frame{"softmax", "k.cu", line}, "", Frame{"softmax", "k.cu", other}};
}

struct Row {
  const char* name;
  Failure accepted;
  Failure met;
  // The accepted one's region is the sizes from 10 to 20.
  int64_t size;
  bool belongs;
};

const Failure overrun = at_line(memory, 10, "y[i] = x[i];");
const Failure wrong = off_by(1);

const Row rows[] = {
    {"a_wrong_value_inside", wrong, wrong, 15, true},
    {"a_wrong_value_below", wrong, wrong, 9, false},
    {"a_wrong_value_above", wrong, wrong, 21, false},
    {"a_smaller_error", wrong, off_by(1e-5), 15, true},
    {"a_larger_error", off_by(1e-4), off_by(2e-4), 15, false},
    {"nan_behind_a_grave_error", wrong, off_by(INFINITY), 15, true},
    {"nan_behind_a_slight_error", off_by(1e-4, precision), off_by(INFINITY, precision), 15, false},
    {"unwritten_behind_wrong", wrong, off_by(1, unwritten), 15, true},
    {"hard_values_behind_any", wrong, off_by(1, precision), 15, true},
    {"special_values_behind_any", wrong, off_by(1, special_value), 15, true},
    {"any_values_behind_hard", off_by(1, precision), wrong, 15, false},
    {"special_values_behind_hard", off_by(1, precision), off_by(1, special_value), 15, false},
    {"hard_values_behind_special", off_by(1, special_value), off_by(1, precision), 15, false},
    {"a_crash_behind_a_wrong_value", wrong, overrun, 15, false},
    {"a_wrong_value_behind_a_crash", overrun, wrong, 15, false},
    {"a_line_that_has_moved", overrun, at_line(memory, 14, "y[i] = x[i];"), 15, true},
    {"a_line_that_now_crashes", overrun, at_line(crash, 10, "y[i] = x[i];"), 15, true},
    {"a_line_that_now_races", overrun, at_line(race, 10, "y[i] = x[i];"), 15, false},
    {"a_race_with_one_line_in_common", race_between(5, 9), race_between(9, 6), 15, true},
    {"a_race_of_other_lines", race_between(5, 9), race_between(12, 14), 15, false},
    {"another_line", overrun, at_line(memory, 10, "sum += x[i];"), 15, false},
    {"the_same_line_elsewhere", overrun, overrun, 5, false},
    {"a_canary_for_a_guard_page", overrun, {memory}, 15, true},
    {"a_wild_pointer_for_an_overrun", {memory}, crash_of(CrashType::bad_address), 15, true},
    {"the_same_signal", because("SIGFPE"), because("SIGFPE"), 15, true},
    {"another_signal", because("SIGFPE"), because("SIGABRT"), 15, false},
    {"a_stack_overflow_for_a_signal", because(""), crash_of(CrashType::stack_overflow), 15, false},
    {"too_much_memory_for_an_exit", because(""), crash_of(CrashType::out_of_memory), 15, false},
    {"a_refusal_with_other_numbers", because("dim 3 is odd", rejected_valid),
     because("dim 15 is odd", rejected_valid), 15, true},
    {"a_refusal_with_other_words", because("it is odd", rejected_valid),
     because("it is long", rejected_valid), 15, false},
    {"the_same_refusal_elsewhere", because("no", rejected_valid), because("no", rejected_valid), 30,
     false},
    {"a_hang_at_another_line", at_line(hang, 3, "a"), at_line(hang, 9, "b"), 15, true},
};

class Triage : public testing::TestWithParam<Row> {};

TEST_P(Triage, FollowsTheRule) {
  const Row& row = GetParam();
  const Scope scope{row.accepted, sizes(10, 20)};
  const Json stored = json_of(scope);
  // Within a run, and as a later one reads it.
  for (const Scope& either : {scope, scope_from({stored, "a scope"})}) {
    Failure met = row.met;
    met.message = "Messages play no part.";
    EXPECT_EQ(Matcher(either, features_of(contract())).covers(met, case_of_size(row.size)),
              row.belongs);
  }
}

INSTANTIATE_TEST_SUITE_P(, Triage, testing::ValuesIn(rows),
                         [](const auto& info) { return info.param.name; });

TEST(Shrinking, NeverTradesAGraveErrorForAMilderOne) {
  const auto may_become = [](Failure sought, const Failure& seen) {
    return update_if_same_failure(sought, {Outcome::failed, seen});
  };
  EXPECT_TRUE(may_become(off_by(1e-5, precision), wrong));
  EXPECT_TRUE(may_become(off_by(INFINITY), off_by(0.1)));
  EXPECT_FALSE(may_become(wrong, off_by(1e-5)));
  EXPECT_FALSE(may_become(wrong, off_by(1, precision)));
  EXPECT_FALSE(may_become(off_by(INFINITY, precision), off_by(1e-5)));
  EXPECT_FALSE(may_become(off_by(INFINITY, precision), off_by(0.5, precision)));
  EXPECT_FALSE(may_become(overrun, {memory}));
}

TEST(Widening, MovesAThresholdThatIsNearAndDropsOneThatIsFar) {
  const std::vector<Feature> features = features_of(contract());
  const auto widened = [&](int64_t n) {
    std::vector<int64_t> values(features.size());
    values.front() = n;
    return widened_to_hold(
               {{{features[0].clause(at_least, 1000), features[0].clause(unequal, 0, 8)}}},
               features, values)
        .text();
  };
  EXPECT_EQ(widened(999), "n >= 500 and n % 8 != 0");
  EXPECT_EQ(widened(3), "n % 8 != 0");
  EXPECT_EQ(widened(8), "always");
}

TEST(Widening, LeavesAnExactSizeAsItIs) {
  const std::vector<Feature> features = features_of(contract());
  const Rule rule{{{features[0].clause(at_least, 64)}}};
  EXPECT_EQ(with_margins(rule, features, true).text(), "n >= 64");
  EXPECT_EQ(with_margins(rule, features, false).text(), "n >= 32");
}

TEST(Baseline, StoresALongCaseExactlyAndInLittleRoom) {
  Case c = case_of_size(100'000);
  const double values[] = {0.1, -0.0, -INFINITY, 1e-45, 3e38};
  for (int position = 0; position < 5; ++position) c.input(0).set_real(position, values[position]);
  c = with_repeating_values(contract(), c);
  BaselineEntry entry = baseline_entry_of(c);
  entry.outcome = {INFINITY, 7};
  const std::string text = text_of(entry);
  EXPECT_LT(text.size(), 400);
  const BaselineEntry read = read_baseline_entry(text, "a baseline");
  EXPECT_TRUE(case_of(read, "a baseline") == c);
  EXPECT_EQ(text_of(read), text);
  EXPECT_THROW(read_baseline_entry("{\"case\": 3}", "a baseline"), Error);
}

TEST(Baseline, NoticesAFailureThatIsNewOrHasGrown) {
  const BaselineOutcome before{1e-3, 10};
  EXPECT_TRUE(before.is_worse_than({}));
  EXPECT_TRUE(outcome_of(overrun).is_worse_than({}));
  EXPECT_TRUE((BaselineOutcome{2e-3, 10}).is_worse_than(before));
  EXPECT_TRUE((BaselineOutcome{1e-3, 20}).is_worse_than(before));
  EXPECT_FALSE((BaselineOutcome{1.1e-3, 11}).is_worse_than(before));
}

// It fails from `first` to `last`.
Finding finding(const char* id, int64_t first, int64_t last = 1000) {
  return {.id = id,
          .target = "k",
          .signature = signature,
          .failure = wrong,
          .smallest = case_of_size(first),
          .scopes = {{wrong, sizes(first, last)}}};
}

TEST(Merge, KeepsTheEarlierIdAndPartsTwoCausesThatShareOne) {
  const std::vector<RunResults> runs = {{.findings = {finding("a", 33)}},
                                        {.findings = {finding("b", 33), finding("a", 2, 3)}},
                                        {.fixed = {finding("c", 33)}}};
  const RunResults merged = merge(runs);
  ASSERT_EQ(merged.findings.size(), 2);
  EXPECT_EQ(merged.findings[0].id, "a");
  EXPECT_EQ(merged.findings[1].id, "a-2");
  EXPECT_TRUE(merged.fixed.empty());
}

TEST(Merge, NeverHidesANewFindingInAKnownOne) {
  Finding known = finding("a", 33);
  known.is_known = true;
  const std::vector<RunResults> runs = {{.findings = {known}},
                                        {.findings = {finding("a-worse", 40)}}};
  EXPECT_TRUE(merge(runs).has_something_new());
}

TEST(EarlierFindings, AreKnownOnlyIfAcceptedSinceTheyWereLastFixed) {
  const auto is_known = [](int accepted_after_fixes, const RunResults& state) {
    std::vector<RunResults> accepted = {{.findings = {finding("a", 33)}}};
    accepted[0].findings[0].times_fixed = accepted_after_fixes;
    return earlier_findings(accepted, state).at(0).is_known;
  };
  Finding in_state = finding("a", 33);
  in_state.is_known = true;
  EXPECT_FALSE(earlier_findings({}, {.findings = {in_state}}).at(0).is_known);
  EXPECT_TRUE(is_known(0, {.findings = {in_state}}));
  in_state.times_fixed = 1;
  EXPECT_FALSE(is_known(0, {.findings = {in_state}}));
  EXPECT_TRUE(is_known(1, {.findings = {in_state}}));
}

}  // namespace
}  // namespace shapefuzz
