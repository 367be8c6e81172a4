// What is in a finding's folder, and that its reproducers tell a faulty kernel from a fixed one.

#include "core/formats/npy.hpp"
#include "support/text/shell_text.hpp"
#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

class Reproducers : public Program {
 protected:
  Path folder_of(const std::string& kernel, const Command& more = {}) {
    Command arguments = {source("tests/cli/kernels/fixable.cpp"), "--only", kernel, "--cases",
                         "2000"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    run_ = fuzz(arguments);
    return absolute(Path("out") / run_.only_finding().folder());
  }

  // From the finding's folder, as findings.json says. The script goes back to the test's.
  static CommandResult run_in(const Path& folder, const std::string& command,
                              const std::string& include_path = ".") {
    return run_command({"/bin/sh", "-c", shell_text({"cd", folder}) + " && " + command},
                       {"CPATH=" + include_path});
  }

  static void fix() { write_file("fixed.hpp", "constexpr bool is_fixed = true;\n"); }

  void expect_fails_until_fixed(const Path& folder, const std::string& symptom,
                                const std::string& include_path = ".") const {
    EXPECT_THAT(read_file(folder / "repro.sh"), Not(HasSubstr("replay"))) << run_.output;
    const CommandResult faulty = run_in(folder, run_.only_finding().reproduce);
    EXPECT_EQ(faulty.exit_code, 1);
    EXPECT_THAT(faulty.output, HasSubstr(symptom));
    fix();
    const CommandResult fixed = run_in(folder, run_.only_finding().reproduce, include_path);
    EXPECT_EQ(fixed.exit_code, 0) << fixed.output;
  }

  Run run_;
};

TEST_F(Reproducers, ShowAStrayAccess) {
  const Path folder = folder_of("overrun", {"--export", "npy,onnx", "--", "-I."});
  const CommandResult minimized =
      shapefuzz({"minimize", folder / "model.onnx", "--on", source("tests/cli/kernels/fixable.cpp"),
                 "--no-standalone", "--out", "again", "--", "-I."});
  EXPECT_THAT(minimized.output, HasSubstr("FAIL overrun  memory"));
  // Here only the recorded flag leads to fixed.hpp.
  expect_fails_until_fixed(folder, "AddressSanitizer", "");
  EXPECT_THAT(read_file(folder / "log.txt"), HasSubstr("fixable.cpp:"));
  EXPECT_THAT(parse_npy(read_file(folder / "input_1_ids.npy"), "").integers(), ElementsAre(-1));
  const std::string report = read_file(folder / "report.md");
  EXPECT_THAT(
      report,
      testing::StartsWith(
          "# `overrun` accesses memory that it should not when `ids holds a negative value`"));
  for (const char* part :
       {"ids: i32[1] = [-1]", "read 8 bytes before x", "Machine: ", "shapefuzz replay case.json"})
    EXPECT_THAT(report, HasSubstr(part));
}

TEST_F(Reproducers, ShowAWrongValueInALargeStridedTensor) {
  expect_fails_until_fixed(folder_of("long_strided_rows"), " of y is ");
}

TEST_F(Reproducers, ShowAnOverreadThatNoSanitizerSees) {
  expect_fails_until_fixed(folder_of("unseen_overread"), "reached past the end of a tensor");
}

TEST_F(Reproducers, ShowACopyOfTheBytesBesideAnInput) {
  expect_fails_until_fixed(folder_of("unseen_tail"), "wrote outside y");
}

TEST_F(Reproducers, MakeTheEarlierCalls) {
  expect_fails_until_fixed(folder_of("stale"), "is 1, expected 0");
}

TEST_F(Reproducers, ShowAWrongShapeOfAnOwnOperatorAsAGoogleTest) {
  const Path folder = folder_of("inferred", {"--export", "gtest"});
  ASSERT_TRUE(exists(folder / "regression_test.sh")) << run_.output;
  fix();
  const CommandResult fixed = run_in(folder, "sh regression_test.sh");
  EXPECT_EQ(fixed.exit_code, 0) << fixed.output;
  EXPECT_THAT(fixed.output, HasSubstr("PASSED"));
}

TEST_F(Reproducers, SayWhenOnlyTheSimulatorCanShowAFault) {
  if (!has_backend("cuda")) GTEST_SKIP() << "no CUDA toolkit";
  const Run run = fuzz({"faults.sequence_last_zero_length_cuda", "--cases", "1000"});
  const Path folder = absolute(Path("out") / run.only_finding().folder());
  EXPECT_EQ(run_in(folder, run.only_finding().reproduce).exit_code, 1);
  EXPECT_THAT(read_file(folder / "report.md"), HasSubstr("only shapefuzz's CUDA simulator"));
  EXPECT_THAT(read_file(folder / "gpu.sh"), HasSubstr("compute-sanitizer --tool memcheck"));
  // It builds with nvcc, and then runs as far as the machine allows.
  const CommandResult on_gpu = run_in(folder, "sh gpu.sh");
  EXPECT_THAT(on_gpu.output,
              testing::AnyOf(HasSubstr("The reproducer cannot run"), HasSubstr("ERROR SUMMARY")));
}

TEST_F(Reproducers, LinkTheUsersLibrariesForAGpu) {
  if (!has_backend("cuda")) GTEST_SKIP() << "no CUDA toolkit";
  const ScratchFolder libraries;
  write_file(libraries.path() / "one.c", "int one(void) { return 1; }");
  write_file(libraries.path() / "two.c", "int two(void) { return 2; }");
  ASSERT_EQ(run_in(libraries.path(),
                   "cc -shared -fPIC one.c -o libone.so && cc -shared -fPIC two.c -o libtwo.so")
                .exit_code,
            0);
  write_file("k.cu", R"(#include <shapefuzz/shapefuzz.hpp>
extern "C" int one();
extern "C" int two();
__global__ void set(float* y, float value) { *y = value; }
SHAPEFUZZ_KERNEL(constant, "Neg(x: f32[1]) -> y") {
  set<<<1, 1>>>(call.out<float>("y"), one() + two());
})");
  const Run run = fuzz({"k.cu", libraries.path() / "libone.so", "--cases", "50", "--", "-L",
                        libraries.path(), "-ltwo"});
  EXPECT_THAT(run_in(absolute(Path("out") / run.only_finding().folder()), "sh gpu.sh").output,
              testing::AnyOf(HasSubstr("The reproducer cannot run"), HasSubstr("ERROR SUMMARY")));
}

TEST_F(Reproducers, KeepTheTimeoutOfABundledTarget) {
  const Run run = fuzz({"faults.sequence_last_zero_length", "--cases", "1000", "--timeout", "7"});
  EXPECT_THAT(run.output, HasSubstr("--on faults.sequence_last_zero_length --timeout 7\n"));
}

}  // namespace
}  // namespace shapefuzz
