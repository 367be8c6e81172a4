// Each kind of finding, and what only a particular input shows.

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

struct Fault {
  std::string kernel;
  std::string kind;
  std::string smallest;
  // Not checked if empty.
  std::string rule;
  std::string message;
  int cases = 1000;
};

class Faults : public Program,
               public testing::WithParamInterface<std::tuple<std::string, Fault>> {};

TEST_P(Faults, GiveOneFinding) {
  const auto& [file, fault] = GetParam();
  const Run run = search(source("tests/cli/kernels/" + file), fault.kernel, fault.cases);
  const Finding& finding = run.only_finding();
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_EQ(name_of(finding.failure.kind), fault.kind) << run.output;
  EXPECT_EQ(types_of(finding.smallest), fault.smallest) << run.output;
  if (!fault.rule.empty()) EXPECT_EQ(rule_of(finding), fault.rule) << run.output;
  EXPECT_THAT(finding.failure.message, HasSubstr(fault.message));
}

auto in_file(const std::string& file, const std::vector<Fault>& faults) {
  return testing::Combine(testing::Values(file), testing::ValuesIn(faults));
}
std::string kernel_name(const testing::TestParamInfo<Faults::ParamType>& info) {
  return std::get<Fault>(info.param).kernel;
}

INSTANTIATE_TEST_SUITE_P(
    EachKind, Faults,
    in_file("each_kind.cpp",
            {
                {"memory", "memory", "f32[1] f32[1]", "n % 4 != 0",
                 "read 4 bytes past the end of a"},
                {"memory_without_instrumentation", "memory", "f32[1] f32[1]", "n % 4 == 1",
                 "wrote 4 bytes past the end of y"},
                {"memory_of_its_own", "memory", "f32[9] f32[9]", "n > 8", "heap-buffer-overflow"},
                {"undefined", "undefined", "f32[3] f32[3]", "n > 2", "signed integer overflow"},
                {"crash_by_exception", "crash", "f32[6] f32[6]", "n >= 6", "too long"},
                {"crash_by_exit", "crash", "f32[6] f32[6]", "n >= 6", "exit(0)"},
                {"crash_by_recursion", "crash", "f32[6] f32[6]", "n >= 6", "the stack overflowed"},
                {"leak", "leak", "f32[6] f32[6]", "n >= 6", "28 bytes"},
                {"wrong_value", "wrong-value", "f32[6] f32[6]", "n >= 6", "y[5] is 0, expected 1"},
                {"wrong_shape", "wrong-shape", "f32[0] f32[0]", "n == 0", "expected [0]"},
                {"unwritten", "unwritten", "f32[1] f32[1]", "n % 2 != 0", "never written"},
                {"unwritten_before_adding", "unwritten", "f32[0]", "always"},
                {"input_changed", "input-changed", "f32[1] f32[1]", "", "a[0] was changed"},
                {"nondeterministic", "nondeterministic", "f32[1] f32[1]"},
                {"precision", "precision", "f32[1]"},
                {"wrong_value_at_halves", "wrong-value", "f64[1]"},
                {"special_value", "special-value", "f32[1] f32[1]"},
                {"rejected_valid", "rejected-valid", "f32[0] f32[0]", "n == 0", "nothing to add"},
                {"accepted_invalid", "accepted-invalid", "f32[1] i64[1]",
                 "ids holds a value out of range"},
                {"accepted_invalid_by_inference", "accepted-invalid", "f32[2] f32[3]", "",
                 "shape inference"},
            }),
    kernel_name);

INSTANTIATE_TEST_SUITE_P(
    HardToReach, Faults,
    in_file(
        "hard_to_reach.cpp",
        {
            {"index_of_16_bits", "wrong-value", "f32[65537] f32[65537]", "n > 65536", "", 10'000},
            {"special_width", "wrong-value", "f32[1, 5003] i64[1]", "cols == 5003", "", 5000},
            {"special_pair", "wrong-value", "f32[37, 419] i64[1]", "", "", 20'000},
            {"special_variable", "wrong-value", "f32[1, 2731] i64[1]", "cols == 2731", "", 20'000},
            {"ignores_strides", "wrong-value", "f32[1, 2] i64[1]"},
            {"assumes_alignment", "undefined", "f32[2] f32[2]", "", "misaligned"},
            {"never_returns", "hang", "f32[0, 9] i64[1]", "", "did not return", 30},
            {"wrong_stride", "memory", "f32[2, 1] i64[1]", "", "past the end of x", 3000},
        }),
    kernel_name);

INSTANTIATE_TEST_SUITE_P(OwnOperators, Faults,
                         in_file("own_operators.cpp",
                                 {
                                     {"gate_cut_off", "wrong-value", "f32[1] f32[1]"},
                                     {"bag_of_16", "wrong-value", "f32[1, 1] i32[17]", "k > 16"},
                                     {"quantize_by_truncating", "wrong-value", "f32[1] f32[]"},
                                     {"center_without_tail", "wrong-value", "f32[1, 9]"},
                                 }),
                         kernel_name);

TEST_F(Program, RaisesNoFalseAlarmOnUnusualKernels) {
  const Run run = search(source("tests/cli/kernels/each_kind.cpp"), "right_*", 1000);
  EXPECT_EQ(run.exit_code, 0) << run.output;
  EXPECT_EQ(run.targets.size(), 5);
}

TEST_F(Program, RaisesNoFalseAlarmOnOwnOperators) {
  const Run run = search(source("tests/cli/kernels/own_operators.cpp"), "right_*", 4000);
  EXPECT_EQ(run.exit_code, 0) << run.output;
  for (const TargetSummary& target : run.targets)
    EXPECT_GT(target.tally.elements, 2 * target.tally.undecided_elements) << target.name;
}

TEST_F(Program, DoesNotTakeASlowReferenceForAHang) {
  const Run run = search(source("tests/cli/kernels/own_operators.cpp"), "slow_rank", 1500);
  EXPECT_EQ(run.exit_code, 0) << run.output;
  EXPECT_EQ(run.targets.at(0).tally.cases, 1500);
}

TEST_F(Program, FindsThreeFaultsBehindOneThatMostlyCrashes) {
  const Run run = search(source("tests/cli/kernels/hard_to_reach.cpp"), "three_faults", 2000);
  std::vector<std::string> rules;
  std::ranges::transform(run.findings, std::back_inserter(rules), rule_of);
  EXPECT_THAT(rules, ElementsAre("rows == 0", "cols % 4 != 0", "cols > 64")) << run.output;
}

TEST_F(Program, TellsTwoWrongValuesApart) {
  const Run run = search(source("tests/cli/kernels/hard_to_reach.cpp"), "two_wrong_values", 5000);
  std::vector<std::string> rules;
  std::ranges::transform(run.findings, std::back_inserter(rules), rule_of);
  EXPECT_THAT(rules, testing::UnorderedElementsAre("cols == 3", "rows > 40")) << run.output;
}

TEST_F(Program, KeepsTheEarlierCallThatAFaultNeeds) {
  const Run run = search(source("tests/cli/kernels/hard_to_reach.cpp"), "stale_after_refusal", 500);
  const Case& c = run.only_finding().smallest;
  ASSERT_EQ(c.earlier.size(), 1);
  EXPECT_EQ(c.earlier[0].input_elements(), 5);
  EXPECT_EQ(run.only_finding().failed_replays, 3);
}

TEST_F(Program, ReportsAFlakyFailureAsFlaky) {
  const Run run =
      search(source("tests/cli/kernels/hard_to_reach.cpp"), "crashes_in_some_processes", 100);
  EXPECT_LT(run.only_finding().failed_replays, run.only_finding().replays);
  EXPECT_THAT(run.output, HasSubstr("(flaky: replays "));
}

}  // namespace
}  // namespace shapefuzz
