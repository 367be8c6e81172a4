// Offsets past 32 bits, in kernels that run on the host.

#include <gmock/gmock.h>

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

using testing::HasSubstr;
using testing::Not;

class Large : public Program {
 protected:
  Run fuzz_only(const std::string& kernels, const Command& more = {}, int seed = 1) const {
    Command arguments = {file_, "--only", kernels, "--cases", "50"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return fuzz(arguments, seed);
  }

  std::string rule_of(const std::string& kernel) const {
    const Run run = fuzz_only(kernel);
    EXPECT_EQ(run.exit_code, 1) << run.output;
    return run.only_finding().rule.value_or(Rule()).text();
  }

  const std::string file_ = source("tests/cli/kernels/large.cpp");
};

TEST_F(Large, RightKernelsPass) {
  const Run run = fuzz_only("*_right");
  EXPECT_EQ(run.exit_code, 0) << run.output;
  EXPECT_THAT(run.output, HasSubstr("rows_right checked up to rows = 1048584"));
  EXPECT_THAT(run.output, Not(HasSubstr("strides reach")));
  EXPECT_THAT(run.output, Not(HasSubstr("are not tried")));
}

TEST_F(Large, ADenseTensorGetsARuleAboutItsSize) {
  EXPECT_EQ(rule_of("rows_signed"), "rows * cols > 2^31");
  EXPECT_EQ(rule_of("rows_unsigned"), "rows * cols > 2^32");
}

TEST_F(Large, AFindingHasAReproducerThatNeedsOnlyACompiler) {
  for (const char* kernel : {"rows_unsigned", "view_unsigned"}) {
    const Finding finding = fuzz_only(kernel).only_finding();
    EXPECT_THAT(read_file("out/findings/" + finding.id + "/report.md"),
                HasSubstr("needs only a compiler"));
  }
}

TEST_F(Large, AFewElementsFarApartShowANarrowOffset) {
  EXPECT_EQ(rule_of("padded_signed"), "largest_offset >= 2^31");
  EXPECT_EQ(rule_of("padded_unsigned"), "largest_offset >= 2^32");
  EXPECT_EQ(rule_of("view_unsigned"), "largest_offset >= 2^32");
}

TEST_F(Large, ARunWithoutTheFlagSaysWhatItLeftOut) {
  const Run plain = fuzz_only("undeclared");
  EXPECT_EQ(plain.exit_code, 0) << plain.output;
  EXPECT_THAT(plain.output, HasSubstr("Offsets past 2^31 are not tried without --large"));
  EXPECT_EQ(fuzz_only("undeclared", {"--large"}).exit_code, 1);
}

TEST_F(Large, AFindingReplaysAndCanBeAccepted) {
  const Finding finding = fuzz_only("undeclared", {"--large"}).only_finding();
  const auto replay_on = [&](const char* kernel) {
    return shapefuzz({"replay", "out/" + finding.case_path(), "--on", file_, "--only", kernel})
        .exit_code;
  };
  EXPECT_EQ(replay_on("undeclared"), 1);
  EXPECT_EQ(replay_on("view_right"), 0);
  ASSERT_EQ(shapefuzz({"accept", finding.id, "--from", "out", "--to", "known"}).exit_code, 0);
  const Run again = fuzz_only("undeclared", {"--large", "--known", "known"}, 2);
  EXPECT_EQ(again.exit_code, 0) << again.output;
  ASSERT_EQ(again.only_finding().scopes.size(), 1);
  EXPECT_EQ(again.only_finding().scopes[0].region.text(), "largest_offset >= 2^32");
}

TEST_F(Large, ADeclarationThatCannotBeCheckedIsAnError) {
  const Run run = fuzz_only("running_sum");
  EXPECT_EQ(run.exit_code, 2) << run.output;
  EXPECT_TRUE(run.findings.empty());
  EXPECT_THAT(run.output, HasSubstr("no dim can grow that far by repeating"));
}

}  // namespace
}  // namespace shapefuzz
