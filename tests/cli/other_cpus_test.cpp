// Kernels that are built by GCC, or for another CPU.

#include "tests/cli/program.hpp"

namespace shapefuzz {
namespace {

Command words_of(std::initializer_list<Command> parts) {
  Command all;
  for (const Command& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

class OtherCpus : public Program {
 protected:
  const std::vector<Command> builds_ = {
      {"--target", "aarch64"}, {"--target", "riscv64"}, {"--compiler", "gcc"}};

  static Run fuzz_only(const std::string& glob, const Command& more) {
    return fuzz(words_of(
        {{source("tests/cli/kernels/other_cpus.cpp"), "--only", glob, "--cases", "200"}, more}));
  }

  static Run fuzz_pairs(const std::string& file, const std::string& cpu, const std::string& only,
                        const Command& more = {}) {
    return fuzz(words_of({{source("bench/faults/other_cpus/" + file), "--target", cpu, "--only",
                           only, "--cases", "500"},
                          more,
                          {"--", "-I" + source("")}}));
  }

  static void expect_pairs(const std::string& file, const std::string& cpu, std::size_t count) {
    const Run right = fuzz_pairs(file, cpu, "*_right");
    EXPECT_EQ(right.exit_code, 0) << right.output;
    const Run faulty = fuzz_pairs(file, cpu, "*_faulty", {"--no-standalone"});
    std::set<std::string> found;
    for (const Finding& finding : faulty.findings) found.insert(finding.target);
    EXPECT_EQ(found.size(), count) << faulty.output;
  }

  static void expect_reproducer(const Finding& finding) {
    EXPECT_THAT(read_file("out/findings/" + finding.id + "/report.md"),
                HasSubstr("needs only a compiler"));
  }

  static void expect_error(const Run& run, const std::string& message) {
    EXPECT_EQ(run.exit_code, 2) << run.output;
    EXPECT_THAT(run.findings, IsEmpty());
    EXPECT_THAT(run.output, HasSubstr(message));
  }
};

TEST_F(OtherCpus, NeonFaultsAreFound) { expect_pairs("neon.cpp", "aarch64", 9); }
TEST_F(OtherCpus, SveFaultsAreFound) { expect_pairs("sve.cpp", "aarch64", 6); }
TEST_F(OtherCpus, RvvFaultsAreFound) { expect_pairs("rvv.cpp", "riscv64", 7); }

TEST_F(OtherCpus, ARuleAndAReproducerKeepTheVectorLength) {
  const Finding sve =
      fuzz_pairs("sve.cpp", "aarch64", "sve_assumes_1024_bits_faulty").only_finding();
  EXPECT_EQ(rule_of(sve), "n > 32 and vector_bits == 2048");
  expect_reproducer(sve);
  const Finding rvv =
      fuzz_pairs("rvv.cpp", "riscv64", "rvv_assumes_256_bits_faulty").only_finding();
  EXPECT_EQ(rule_of(rvv), "n > 4 and vector_bits == 128");
  expect_reproducer(rvv);
}

TEST_F(OtherCpus, AStackThatCannotBeFollowedGivesNoSecondFinding) {
  const Run run = fuzz_pairs("rvv.cpp", "riscv64", "rvv_whole_load_faulty", {"--no-standalone"});
  EXPECT_EQ(run.only_finding().failure.kind, FailureKind::memory);
  EXPECT_THAT(run.output, HasSubstr("rvv.cpp:"));
}

TEST_F(OtherCpus, EveryPartOfACallWorks) {
  for (const Command& build : builds_) {
    const Run run = fuzz_only("*_right", build);
    EXPECT_EQ(run.exit_code, 0) << run.output;
  }
}

TEST_F(OtherCpus, EachKindOfFailureIsNamed) {
  const std::map<std::string, std::string> messages = {
      {"overflows", "signed integer overflow"},
      {"throws", "uncaught exception: too long"},
      {"aborts", "SIGABRT"},
      {"writes_its_input", "the input x[3] was changed"},
      {"writes_before", "before y"},
      {"overruns_scratch", "past the end of scratch memory"},
      {"overruns_the_heap", "past the end of a heap block"},
      {"uses_freed_memory", "after it was freed"}};
  for (const char* cpu : {"aarch64", "riscv64"}) {
    for (const auto& [kernel, message] : messages) {
      const Run run = fuzz_only(kernel, {"--target", cpu, "--no-standalone", "--fail-fast"});
      EXPECT_THAT(run.only_finding().failure.message, HasSubstr(message)) << cpu;
    }
  }
}

TEST_F(OtherCpus, ASizeThatTheKernelComparesWithIsTried) {
  for (const Command& build : builds_)
    EXPECT_EQ(
        rule_of(
            fuzz_only("wrong_at_one_size", words_of({build, {"--no-standalone"}})).only_finding()),
        "n == 1237");
}

TEST_F(OtherCpus, AHangHasItsLine) {
  const Run run = fuzz_only(
      "hangs", {"--timeout", "1", "--target", "aarch64", "--no-standalone", "--fail-fast"});
  EXPECT_EQ(run.only_finding().failure.kind, FailureKind::hang);
  EXPECT_THAT(run.output, HasSubstr("other_cpus.cpp:"));
}

TEST_F(OtherCpus, AssemblyAndAReferenceOfYourOwnAreBuiltForTheirOwnCpus) {
  write_file("twice.S", ".globl twice\ntwice:\n  fmul s0, s0, s0\n  ret\n");
  write_file("kernel.cpp", R"(#include <shapefuzz/shapefuzz.hpp>
extern "C" float twice(float);
SHAPEFUZZ_KERNEL(k, "Twice(x: f32[1] finite) -> y: f32[1]") { *call.out<float>("y") = twice(*call.in<float>("x")); }
)");
  write_file("reference.cpp", R"(#include <shapefuzz/shapefuzz.hpp>
SHAPEFUZZ_REFERENCE(Twice) { call.out("y")[0] = call.in("x")[0] * 2; }
)");
  const Command arguments = {"kernel.cpp", "reference.cpp", "twice.S", "--target",
                             "aarch64",    "--cases",       "300"};
  const Run wrong = fuzz(arguments);
  ASSERT_EQ(wrong.exit_code, 1) << wrong.output;
  expect_reproducer(wrong.findings[0]);
  write_file("twice.S", ".globl twice\ntwice:\n  fadd s0, s0, s0\n  ret\n");
  const Run right = fuzz(arguments);
  EXPECT_EQ(right.exit_code, 0) << right.output;
}

TEST_F(OtherCpus, WhatCannotTakeEffectIsRefused) {
  const Run misnamed = fuzz_only("misnames_a_tensor", {"--target", "aarch64"});
  expect_error(misnamed, "has no tensor 'z'");
  EXPECT_THAT(misnamed.output, HasSubstr("other_cpus.cpp:"));
  expect_error(fuzz_only("declared_large", {"--target", "aarch64"}), "under qemu");
  for (const auto& [arguments, message] : std::map<Command, std::string>{
           {{"--target", "aarch64", "--compiler", "gcc"}, "cannot be used with"},
           {{"--target", "aarch64", "--", "-fopenmp"}, "no OpenMP runtime"},
           {{"--compiler", "gcc", "--sanitizer", "thread"}, "under ASan"}}) {
    const CommandResult result =
        shapefuzz(words_of({{"fuzz", source("tests/cli/kernels/other_cpus.cpp")}, arguments}));
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.output, HasSubstr(message));
  }
}

TEST_F(OtherCpus, GccsOwnCodeIsTested) {
  const Finding finding = fuzz_only("wrong_with_gcc", {"--compiler", "gcc"}).only_finding();
  EXPECT_EQ(rule_of(finding), "n > 6");
  expect_reproducer(finding);
}

TEST_F(OtherCpus, OpenMpRunsItsThreadsWithBothCompilers) {
  const std::string libomp = source(".deps/libomp/lib");
  for (const Command& build :
       {Command{"--compiler", "gcc", "--"},
        Command{"--", "-idirafter", libomp + "/clang/19/include", "-L" + libomp}}) {
    const Run run =
        fuzz_only("splits_unevenly", words_of({{"--no-standalone"}, build, {"-fopenmp"}}));
    EXPECT_EQ(rule_of(run.only_finding()), "n % 2 != 0 and threads >= 2") << run.output;
  }
}

#ifdef __x86_64__
TEST_F(OtherCpus, AMissingInstructionSetIsAnErrorAndATrapIsACrash) {
  if (__builtin_cpu_supports("xop")) GTEST_SKIP() << "this CPU has XOP";
  expect_error(fuzz_only("needs_other_instructions", {}), "an instruction set that this CPU lacks");
  EXPECT_EQ(fuzz_only("traps", {"--no-standalone"}).only_finding().failure.kind,
            FailureKind::crash);
}
#endif

}  // namespace
}  // namespace shapefuzz
