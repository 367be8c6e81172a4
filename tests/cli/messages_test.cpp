// Findings and errors that say what to do next.

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class Messages : public Program {
 protected:
  static CommandResult run_on(const std::string& code, const Command& more = {}) {
    write_file("k.cpp", "#include <cmath>\n#include <shapefuzz/shapefuzz.hpp>\n" + code);
    Command arguments = {"fuzz",   "k.cpp", "--cases",        "100", "--jobs", "1",
                         "--seed", "1",     "--no-standalone"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return shapefuzz(arguments);
  }

  static std::string sigmoid_less(const std::string& amount) {
    return R"cpp(SHAPEFUZZ_KERNEL(k, "Sigmoid(x: f16[1] in 0.5..=0.5) -> y") {
                   *call.out<_Float16>("y") = 1 / (1 + std::exp(-0.5f)) -)cpp" +
           amount + "; }";
  }
};

TEST_F(Messages, ANearMissNamesADeclarationOnlyIfThatAllowsIt) {
  EXPECT_THAT(run_on(sigmoid_less("0.0003f")).output,
              HasSubstr("it is 1 step from 0.6226 in f16, and `with approximate` or "));
  EXPECT_THAT(run_on(sigmoid_less("0.02f")).output,
              HasSubstr("it is 41 steps from 0.6226 in f16\n"));
  EXPECT_THAT(run_on(sigmoid_less("0.3f")).output,
              testing::AllOf(HasSubstr("FAIL"), Not(HasSubstr("steps from"))));
}

TEST_F(Messages, AFaultInAHelperShowsItsCaller) {
  const CommandResult result = run_on(
      R"cpp(float fetch(const float* p) { return *p; }
            void negate(const float* x, float* y) { *y = -fetch(x + 1); }
            SHAPEFUZZ_KERNEL(k, "Neg(x: f32[1]) -> y") { negate(call.in<float>("x"), call.out<float>("y")); })cpp");
  EXPECT_THAT(result.output, HasSubstr("at k.cpp:3 in fetch"));
  EXPECT_THAT(result.output, HasSubstr("called from k.cpp:4 in negate"));
  EXPECT_EQ(with_results(result).only_finding().failure.caller.value_or(Frame()).line, 4);
}

TEST_F(Messages, AllMissingVariablesAreNamedAtOnce) {
  const CommandResult result = run_on(
      R"cpp(extern float a, b, c;
            SHAPEFUZZ_KERNEL(k, "Neg(x: f32[1]) -> y") { *call.out<float>("y") = a + b + c; })cpp");
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.output, HasSubstr("shapefuzz: a, b, c are used but not defined"));
}

TEST_F(Messages, ClangsFlagForAnotherCpuPointsToOurs) {
  EXPECT_THAT(run_on(sigmoid_less("0"), {"--", "--target=aarch64-linux-gnu"}).output,
              HasSubstr("give --target aarch64"));
}

TEST_F(Messages, TheReportsSayWhenAndOnWhatARunWasMade) {
  const std::string commit =
      run_command(
          {"/bin/sh", "-c",
           "git init -q 2>/dev/null && git -c user.name=t -c user.email=t commit -q --allow-empty -m t && git rev-parse HEAD"})
          .output.substr(0, 12);
  const Finding finding = with_results(run_on(sigmoid_less("0.3f"))).only_finding();
  EXPECT_THAT(read_file("out/findings/" + finding.id + "/report.md"), HasSubstr(commit));
  EXPECT_FALSE(exists(Path("out/findings") / finding.id / "output.svg"));
  shapefuzz({"report", "out", "--out", "merged"});
  EXPECT_THAT(
      read_file("merged/report.html"),
      testing::ContainsRegex("Started: 2[-0-9]+T[:0-9]+Z. Commit: " + commit + ". Seed: 1."));
}

#ifdef __x86_64__
TEST_F(Messages, AWideReadInGccsCodeIsPlacedWhereItLeavesTheTensor) {
  const CommandResult result = run_on(R"cpp(#include <immintrin.h>
                                            SHAPEFUZZ_KERNEL(k, "Neg(x: f32[3]) -> y") {
                                              volatile __m128 all = _mm_loadu_ps(call.in<float>("x"));
                                            })cpp",
                                      {"--compiler", "gcc"});
  EXPECT_THAT(result.output, HasSubstr("read 4 bytes past the end of x\n  at k.cpp:5"));
}
#endif

}  // namespace
}  // namespace shapefuzz
