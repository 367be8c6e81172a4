// A run is green only if its cases showed the kernel to be right.

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class Evidence : public Program {
 protected:
  const std::string file_ = source("tests/cli/kernels/little_evidence.cpp");
};

TEST_F(Evidence, ATargetWithNoneIsAnError) {
  for (const char* kernel :
       {"takes_only_empty", "has_only_zeros", "has_an_idle_reference", "has_no_answer"}) {
    const Run run = search(file_, kernel, 100);
    EXPECT_EQ(run.exit_code, 2) << run.output;
    EXPECT_THAT(run.targets.at(0).error, HasSubstr("no case gave evidence"));
  }
}

TEST_F(Evidence, ATargetForSafetyAloneSaysSo) {
  const Run run = search(file_, "is_for_safety", 100);
  EXPECT_EQ(run.exit_code, 0) << run.output;
  EXPECT_EQ(run.targets.at(0).tally.evidence, 0);
}

TEST_F(Evidence, AShortSearchGoesOnUntilItHasSome) {
  for (int seed = 1; seed <= 5; ++seed) {
    const Run run = search(file_, "declines_long_rows", 1, seed);
    EXPECT_EQ(run.exit_code, 0) << run.output;
    EXPECT_GT(run.targets.at(0).tally.evidence, 0);
  }
}

TEST_F(Evidence, TheLargestSizeIsOfACaseThatWasChecked) {
  EXPECT_THAT(search(file_, "declines_long_rows", 3000).output,
              HasSubstr("checked up to n = 100\n"));
}

TEST_F(Evidence, ACallThatIsSlowOnlyOnceIsNoHang) {
  const Run run = search(file_, "compiles_once", 300);
  EXPECT_EQ(run.exit_code, 0) << run.output;
  EXPECT_EQ(run.targets.at(0).tally.cases, 300);
}

TEST_F(Evidence, ARegressionCaseThatCannotRunIsAnError) {
  const auto night_with = [&](const std::string& op, const std::string& dtype, int size) {
    write_file("case.json", R"({"version": 1, "op": ")" + op + R"(", "inputs": [{"dtype": ")" +
                                dtype + R"(", "shape": [)" + std::to_string(size) +
                                R"(], "values": 1}]})");
    return shapefuzz({"nightly", file_, "--only", "declines_long_rows", "--cases", "20",
                      "--regressions", "case.json"});
  };
  for (const auto& [result, why] : {std::pair(night_with("NEG", "f32", 2), "did you mean 'Neg'?"),
                                    {night_with("Neg", "f64", 2), "outside the signature"},
                                    {night_with("Neg", "f32", 200), "too long"}}) {
    EXPECT_EQ(result.exit_code, 2) << result.output;
    EXPECT_THAT(result.output, testing::AllOf(HasSubstr("case.json"), HasSubstr(why)));
  }
  const CommandResult elsewhere = night_with("Anything", "f32", 2);
  EXPECT_EQ(elsewhere.exit_code, 0) << elsewhere.output;
  EXPECT_THAT(elsewhere.output, HasSubstr("SKIP case.json"));
}

}  // namespace
}  // namespace shapefuzz
